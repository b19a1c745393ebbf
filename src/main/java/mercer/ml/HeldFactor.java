package mercer.ml;

import java.lang.ref.SoftReference;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import mercer.cluster.Heap;
import mercer.linalg.CholeskyFactor;
import org.jspecify.annotations.Nullable;

/**
 * A whole factor in this heap. It stays for as long as its model does, unless other work needs the
 * room. From then on the collector may take it, and its model reads or computes it again.
 */
final class HeldFactor {
  /** Smaller ones, such as those of many groups, are not worth keeping track of. */
  private static final long LEAST_BYTES = 1 << 20;

  private static final Set<HeldFactor> PINNED = Collections.newSetFromMap(new WeakHashMap<>());

  private final SoftReference<CholeskyFactor> factor;
  private final long bytes;
  private final Runnable dropCopies;
  private volatile @Nullable CholeskyFactor pinned;

  /** {@code dropCopies} frees the factor's broadcasts, when it gives way. */
  HeldFactor(CholeskyFactor factor, Runnable dropCopies) {
    this.dropCopies = dropCopies;
    this.factor = new SoftReference<>(factor);
    pinned = factor;
    bytes = Capacity.factorBytes(factor.tiling());
    if (bytes >= LEAST_BYTES) {
      synchronized (PINNED) {
        PINNED.add(this);
      }
    }
  }

  /**
   * Called before work that needs this much. Held factors give way if the heap would be half full.
   */
  static void makeRoom(long bytes) {
    if (bytes < LEAST_BYTES) {
      return;
    }
    List<HeldFactor> others;
    synchronized (PINNED) {
      others = List.copyOf(PINNED);
      if (others.stream().mapToLong(other -> other.bytes).sum() + bytes <= Heap.here().room() / 2) {
        return;
      }
      PINNED.clear();
    }
    for (HeldFactor other : others) {
      other.pinned = null;
      other.dropCopies.run();
    }
  }

  /** Null once it has been collected. */
  @Nullable CholeskyFactor get() {
    CholeskyFactor kept = pinned;
    return kept != null ? kept : factor.get();
  }
}
