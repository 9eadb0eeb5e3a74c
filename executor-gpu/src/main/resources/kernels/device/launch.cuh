// How a kernel meets its threads. A kernel is a plain function, and its first parameter says what
// it runs over: a Site, a Cell at a site, or the Totals of the launch before it. A kernel that
// returns Sums has them added up in blocks whose shape depends on the lattice alone.
#include "lattice/site.cuh"

template <int n> struct Sums {
  static constexpr int count = n;
  Number value[n];
};

// One of several values at a site: the link in a direction, a plane, a chirality.
struct Cell {
  Site x;
  int index;
};

// The finished sums of one band of one chain. With n = 0, simply one call for each chain.
template <int n> struct Totals {
  int chain, band, bands;
  double value[n > 0 ? n : 1];
};

// The part of a launch that one slab runs. Mirrors SlabLauncher.java.
struct Share {
  int origin, slices;
  unsigned first, gapFirst, gap;  // its blocks, of which those in the gap are left out
  short count, ghosts;
  char* const* directory;

  INLINE Slab slab() const { return {origin, slices, count, ghosts, directory}; }

  // Each block of the launch takes `places` of them.
  INLINE unsigned placeOf(unsigned own, unsigned places = 1) const {
    const unsigned place = own + first * places;
    return place < gapFirst * places ? place : place + gap * places;
  }
};

// Mirrors Launch.java.
struct Launch {
  const int* mask;  // only chains with mask[chain] == wanted take part
  Word wanted;
  double* partials;  // [chain][band][sum][block]
  Word extent[4], boundary;
  Word firstChain, chains;
  Word firstParity, parities, cells;
  Word firstHalf, halves;  // of one band, within one parity
  Word bands, blocks;   // blocks in one band
  Word backwards;          // blocks run in reverse, to meet what the last launch left in cache
#if SPLIT
  Share share;
#endif

  INLINE bool includes(int chain) const { return mask == nullptr || mask[chain] == wanted; }

  INLINE double* partialsOf(int chain, int band, int sums, int sum) const {
    return partials + ((chain * bands + band) * sums + sum) * blocks;
  }
};

template <class... T> struct Pack {};
template <class Last> struct Pack<Last> { Last first; };
template <class First, class Second, class... Rest> struct Pack<First, Second, Rest...> {
  First first;
  Pack<Second, Rest...> rest;
};

template <auto kernel, class First, class... Rest, class... Ready>
INLINE auto invoke(const Pack<First, Rest...>& pack, const Ready&... ready) {
  static_assert(sizeof(First) % sizeof(Word) == 0, "an argument is a whole number of words");
  if constexpr (sizeof...(Rest) == 0) return kernel(ready..., pack.first);
  else return invoke<kernel>(pack.rest, ready..., pack.first);
}

// An argument that is indexed at run time is taken by reference, or else a GPU would copy it to each thread's stack.
template <class T> struct Passed { using Type = T; };
template <class T> struct Passed<const T&> { using Type = T; };

template <class Function> struct Signature;
template <class R, class I, class... Arguments> struct Signature<R (*)(I, Arguments...)> {
  using Result = R;
  using Item = I;
  struct Call {
    Launch launch;
    Pack<typename Passed<Arguments>::Type...> arguments;
  };
};

template <class Item> constexpr int totalsIn = -1;
template <int n> constexpr int totalsIn<Totals<n>> = n;

#if INTERLEAVED
// Threads take the sites in the order of memory.
INLINE Site siteOfThread(const Lattice& lattice, int chain, int parity, unsigned index);
#else
INLINE Site siteOfThread(const Lattice& lattice, int chain, int parity, unsigned index) { return siteAt(lattice, chain, parity, index); }
#endif

// Runs one thread. Runs of 32 threads share a parity and a cell, and lie side by side in memory.
template <auto kernel, bool fullBlocks = false, class S = Signature<decltype(kernel)>>
INLINE typename S::Result runThread(const typename S::Call& call, const Lattice& lattice, int chain,
                                    int band, unsigned thread) {
  const Launch& launch = call.launch;
  constexpr bool overCells = isSame<typename S::Item, Cell>;
  const unsigned cells = overCells ? launch.cells : 1, bothParities = fullBlocks ? 0 : launch.parities - 1;
  const unsigned run = thread / 32, parity = launch.firstParity + (run & bothParities);
  const unsigned cell = (run >> bothParities) % cells;
  const unsigned half = (run >> bothParities) / cells * 32 + thread % 32;
  if (!fullBlocks && half >= unsigned(launch.halves)) return typename S::Result();
#if LANES > 1 && DEPTH > 1
  if (half / DEPTH % LANES != 0) return typename S::Result();  // the first site of a block works for all
#endif
  const Site x = siteOfThread(lattice, chain, parity, int(launch.firstHalf) + band * int(launch.halves) + half);
  if constexpr (overCells) return invoke<kernel>(call.arguments, Cell{x, int(cell)});
  else return invoke<kernel>(call.arguments, x);
}
