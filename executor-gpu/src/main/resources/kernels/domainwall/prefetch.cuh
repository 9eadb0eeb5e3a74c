// In half precision a GPU has too few threads at work to hide the wait for memory. So each block of a hop asks the
// L2 cache for what a later one will read. That changes no result.
#include "domainwall/fifth.cuh"
#include "domainwall/star.cuh"

template <int Ls, class L, class Quarks> INLINE void prefetchForLaterHop(const L&, const Quarks&, const Site&) {}

#if defined(__CUDACC_RTC__) && !SPLIT
INLINE void prefetch(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

template <class V> INLINE void prefetch(const Field<Half, V>& psi, const Site& place) {
  UNROLL for (int c = 0; c < psi.chunks; c++) prefetch(&psi.chunk(place, 0, c));
  prefetch(&psi.scale(place, 0));
}

// Calls use(place) for this thread of the block that starts so many blocks later, if there is one.
template <class Use> INLINE void inLaterBlock(Site place, unsigned distance, Use use) {
  const unsigned blocks = place.lattice.storedHalves() / THREADS, later = blockIdx.x + distance;
  const int heading = unsigned(place.half) / THREADS == blockIdx.x ? 1 : -1;  // every other launch runs backwards
  place.chain += heading * int(later / blocks);
  place.half += heading * int(later % blocks - blockIdx.x) * THREADS;
  if (blockIdx.y + later / blocks < gridDim.y) use(place);
}

// A block finds all its neighbours in the cache but those in the next time slice.
template <int Ls, int d> INLINE void prefetchForLaterHop(const StarLinks<d>& U, const Spinors<Half, d>& psi, const Site& place) {
  constexpr unsigned distance = 256;
  inLaterBlock(place, distance, [&](const Site& later) {
    const char* stars = reinterpret_cast<const char*>(later.parity ? U.odd : U.even);
    prefetch(stars + (Word(later.chain) * later.lattice.storedHalves() + later.half) * (8 * sizeof(typename StarLinks<d>::Link)) / Ls);
  });
  const unsigned slice = place.lattice.storedHalves() / place.lattice.extent[0] / THREADS;
  inLaterBlock(place, distance + slice, [&](const Site& later) { prefetch(psi, later); });
}
#endif
