// In half precision a GPU has too few threads at work to hide the wait for memory. So each block of a hop asks the
// L2 cache for what a later one will read. That changes no result.
#include "domainwall/fifth.cuh"
#include "domainwall/star.cuh"

template <int Ls, class L, class Quarks> INLINE void prefetchForLaterHop(const L&, const Quarks&, const Site&) {}

#if __CUDA_ARCH__ >= 900 && !SPLIT
INLINE void prefetch(const void* first, unsigned bytes) {
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first), "r"(bytes));
}

// The values of the block that begins at this place.
template <class V> INLINE void prefetch(const Field<Half, V>& psi, const Site& place) {
  UNROLL for (int c = 0; c < psi.chunks; c++) prefetch(&psi.chunk(place, 0, c), THREADS * psi.chunkBytes);
  prefetch(&psi.scale(place, 0), THREADS * sizeof(float));
}

// Calls use(place) for this thread of the block that starts so many blocks later, if there is one. Every other launch
// runs backwards, which the middle one of an odd number of blocks could not tell.
template <class Use> INLINE void inLaterBlock(Site place, unsigned distance, Use use) {
  const unsigned blocks = place.lattice.storedHalves() / THREADS, later = blockIdx.x + distance;
  const int heading = unsigned(place.half) / THREADS == blockIdx.x ? 1 : -1;
  place.chain += heading * int(later / blocks);
  place.half += heading * int(later % blocks - blockIdx.x) * THREADS;
  if (blocks % 2 == 0 && gridDim.x == blocks && blockIdx.y + later / blocks < gridDim.y) use(place);
}

// A block finds all its neighbours in the cache but those in the next time slice.
template <int Ls, int d> INLINE void prefetchForLaterHop(const StarLinks<d>& U, const Spinors<Half, d>& psi, const Site& place) {
  constexpr unsigned distance = 256, starBytes = 8 * sizeof(typename StarLinks<d>::Link);
  if (threadIdx.x != 0) return;
  inLaterBlock(place, distance, [&](const Site& later) {
    const char* stars = reinterpret_cast<const char*>(later.parity ? U.odd : U.even);
    prefetch(stars + (Word(later.chain) * later.lattice.storedHalves() + later.half) / Ls * starBytes, THREADS / Ls * starBytes);
  });
  const unsigned slice = place.lattice.storedHalves() / place.lattice.extent[0] / THREADS;
  inLaterBlock(place, distance + slice, [&](const Site& later) { prefetch(psi, later); });
}
#endif
