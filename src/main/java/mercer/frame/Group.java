package mercer.frame;

import mercer.data.Observations;
import org.jspecify.annotations.Nullable;

/**
 * The training rows of one key.
 *
 * @param rows none if all were skipped or of weight 0
 */
public record Group(String key, @Nullable Observations rows) {}
