// The accessor that hides layout and precision. Mirrors Field.java.
#include "lattice/algebra.cuh"
#include "lattice/precision.cuh"
#include "lattice/site.cuh"

#if INTERLEAVED
#include "lattice/interleaved_field.cuh"
#else
// `cells` values at each site of each chain. A field that lives on one parity has even == odd.
// A value is cut into chunks of 16 or 8 bytes. On a GPU a chunk's neighbours in memory are those of
// the next sites, so that a warp reads whole lines; on the host they are the value's own.
template <class P, class V, int cells = 1> struct Field {
  using Precision = P;
  using Real = typename P::Real;
  using Value = V;
  using Stored = typename P::Stored;

  char* even;
  char* odd;

  static constexpr int reals = realsIn<V>;
  static constexpr int bytes = (reals * sizeof(Stored) / P::realsPerStored + 7) / 8 * 8;
  static constexpr int chunkBytes = bytes % 16 == 0 ? 16 : 8;
  static constexpr int chunks = bytes / chunkBytes;
  static constexpr int perChunk = chunkBytes / sizeof(Stored);

  struct alignas(chunkBytes) Chunk {
    Stored item[perChunk];
  };

  INLINE char* start(const Site& x, int cell) const {
    return MEMORY(x, x.parity ? odd : even) + Word(x.chain * cells + cell) * x.lattice.storedHalves() * (bytes + 4 * P::isScaled);
  }

  INLINE Chunk& chunk(const Site& x, int cell, int c) const {
    Chunk* first = reinterpret_cast<Chunk*>(start(x, cell));
    return onGpu ? (first + unsigned(STORED_HALF(x)))[Word(c) * x.lattice.storedHalves()] : first[Word(STORED_HALF(x)) * chunks + c];
  }

  INLINE float& scale(const Site& x, int cell) const {
    return reinterpret_cast<float*>(start(x, cell) + Word(x.lattice.storedHalves()) * bytes)[STORED_HALF(x)];
  }

  INLINE V operator()(const Site& x, int cell = 0) const {
    V value;
    if constexpr (!onGpu && P::realsPerStored == 1) {
      __builtin_memcpy(&value, &chunk(x, cell, 0), sizeof(V));
    } else {
      Chunk loaded[chunks];
      UNROLL_UP_TO(72, chunks) for (int c = 0; c < chunks; c++) loaded[c] = chunk(x, cell, c);
      const float unit = P::isScaled ? scale(x, cell) : 1;
      UNROLL_UP_TO(144, reals) for (int k = 0; k < reals; k++) realAt(value, k) = decoded(loaded, k, unit);
    }
    return value;
  }

  // One complex number of a value, so that the rest need not be read. Not in half precision.
  INLINE Complex<Real> component(const Site& x, int index) const {
    if constexpr (perChunk == 2) {
      const Chunk both = chunk(x, 0, index);
      return {both.item[0], both.item[1]};
    } else {
      const Stored* pair = chunk(x, 0, index / 2).item + 2 * (index % 2);
      return {pair[0], pair[1]};
    }
  }

  INLINE void storeComponent(const Site& x, int index, Complex<double> z) const { chunk(x, 0, index) = {{z.re, z.im}}; }

  INLINE void store(const Site& x, const V& value) const { store(x, 0, value); }

  INLINE void store(const Site& x, int cell, V value) const {
    if constexpr (P::isScaled) {
      float largest = 1e-30f;
      UNROLL_UP_TO(144, reals) for (int k = 0; k < reals; k++) largest = fmaxf(largest, fabsf(realAt(value, k)));
      const float unit = upTo15Bits(largest * (1 / largestFixed));
      scale(x, cell) = unit;
      value = roughInverse(unit) * value;
    }
    if constexpr (!onGpu && P::realsPerStored == 1) {
      __builtin_memcpy(&chunk(x, cell, 0), &value, sizeof(V));
    } else {
      UNROLL_UP_TO(72, chunks) for (int c = 0; c < chunks; c++) {
        Chunk stored;
        UNROLL for (int i = 0; i < perChunk; i++) stored.item[i] = encode(value, (c * perChunk + i) * P::realsPerStored);
        chunk(x, cell, c) = stored;
      }
    }
  }

 private:
  static INLINE Real decoded(const Chunk* loaded, int k, float unit) {
    const Stored stored = loaded[k / P::realsPerStored / perChunk].item[k / P::realsPerStored % perChunk];
    if constexpr (P::realsPerStored == 1) return stored;
    else return fromFixed(stored, k % 2, unit);
  }

  static INLINE Stored encode(V& value, int k) {
    if constexpr (P::realsPerStored == 1) return padded(value, k);
    else return toFixed(padded(value, k), padded(value, k + 1));
  }

  static INLINE Real padded(V& value, int k) {
    return belowOne<P>(k < reals ? realAt(value, k) : 0);
  }
};
#endif
