package mercer.data;

import java.io.Serializable;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Values that can be made again, kept while memory allows. A serialised copy is empty. */
public final class SoftCache<K, V> implements Serializable {
  private static final long serialVersionUID = 1;

  private final transient Map<K, SoftReference<V>> kept = new ConcurrentHashMap<>();

  /** The value of a key. Threads that miss it together each make their own. */
  public V get(K key, Supplier<V> maker) {
    SoftReference<V> reference = kept.get(key);
    V value = reference == null ? null : reference.get();
    if (value == null) {
      value = maker.get();
      kept.put(key, new SoftReference<>(value));
    }
    return value;
  }

  public void clear() {
    kept.clear();
  }

  private Object readResolve() {
    return new SoftCache<K, V>();
  }
}
