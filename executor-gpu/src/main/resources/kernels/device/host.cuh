// The entry points on the host. KERNEL and THREADS are defined before them.
#include "device/launch.cuh"

template <auto kernel, class S = Signature<decltype(kernel)>>
INLINE void runBlock(const typename S::Call& call, int chain, int place) {
  const Launch& launch = call.launch;
  if constexpr (constexpr int n = totalsIn<typename S::Item>; n >= 0) {
    Totals<n> totals{chain, place, int(launch.bands), {}};
    for (int k = 0; k < n; k++)
      for (int block = 0; block < launch.blocks; block++)
        totals.value[k] += launch.partialsOf(chain, place, n, k)[block];
    invoke<kernel>(call.arguments, totals);
  } else {
    const Word* extent = launch.extent;
    const Lattice lattice{{int(extent[0]), int(extent[1]), int(extent[2]), int(extent[3])}, Boundary(launch.boundary)};
    const int band = place / launch.blocks, block = place % launch.blocks;
    if constexpr (isSame<typename S::Result, void>) {
      for (int i = 0; i < THREADS; i++) runThread<kernel>(call, lattice, chain, band, block * THREADS + i);
    } else {
      typename S::Result sums{};
      for (int i = 0; i < THREADS; i++) {
        const auto term = runThread<kernel>(call, lattice, chain, band, block * THREADS + i);
        for (int k = 0; k < sums.count; k++) sums.value[k] += term.value[k];
      }
      for (int k = 0; k < sums.count; k++) launch.partialsOf(chain, band, sums.count, k)[block] = sums.value[k];
    }
  }
}

constexpr auto theKernel = &KERNEL;
using Call = Signature<decltype(&KERNEL)>::Call;
#define EXPORTED extern "C" __attribute__((visibility("default")))

// Lets Java check that it passes what the kernel takes.
EXPORTED Word callWords() { return sizeof(Call) / sizeof(Word); }

// Runs one of `shares` equal parts of the blocks of those chains that take part.
EXPORTED void run(const Call* words, Word blocksPerChain, Word share, Word shares) {
  const Call call = *words;
  const int begin = call.launch.firstChain, end = begin + call.launch.chains;
  Word blocks = 0, next = 0;
  for (int chain = begin; chain < end; chain++) blocks += call.launch.includes(chain) * blocksPerChain;
  const Word first = blocks * share / shares, last = blocks * (share + 1) / shares;
  for (int chain = begin; chain < end; chain++) {
    if (!call.launch.includes(chain)) continue;
    for (Word place = first > next ? first - next : 0; place < blocksPerChain && next + place < last; place++)
      runBlock<theKernel>(call, chain, place);
    next += blocksPerChain;
  }
}
