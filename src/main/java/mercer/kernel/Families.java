package mercer.kernel;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The kernels that an expression can name. */
final class Families {
  static final String CONSTANT = "constant";

  static final Map<String, Family> BY_NAME = register();

  private Families() {}

  private static Map<String, Family> register() {
    Map<String, Family> families = new LinkedHashMap<>();
    families.put("rbf", new Rbf());
    families.put("matern12", new Matern12());
    families.put("matern32", new Matern32());
    families.put("matern52", new Matern52());
    families.put("rq", new RationalQuadratic());
    families.put("periodic", new Periodic());
    families.put("linear", new Linear());
    families.put(CONSTANT, new Constant());
    return Collections.unmodifiableMap(families);
  }
}
