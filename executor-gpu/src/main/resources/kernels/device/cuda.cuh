// The entry point on a GPU. KERNEL, THREADS, RESIDENT_BLOCKS, LATTICE and MOST_SLABS are defined before it.
#include "device/cuda_common.cuh"
#include "device/launch.cuh"

// A kernel's file may promise that it runs on one parity, whose sites fill whole blocks. Its warps then never part,
// which spares instructions.
#ifndef FULL_BLOCKS
#define FULL_BLOCKS false
#endif

// The sum of every THREADS-th number, in their order. On a large lattice a thread waits for many of them together.
INLINE double shareOfThread(const double* numbers, int count) {
  constexpr int atOnce = 32;
  double sum = 0;
  int next = threadIdx.x;
  ROLLED for (; next + (atOnce - 1) * THREADS < count; next += atOnce * THREADS) {
    double loaded[atOnce];
    UNROLL for (int i = 0; i < atOnce; i++) loaded[i] = numbers[next + i * THREADS];
    UNROLL for (int i = 0; i < atOnce; i++) sum += loaded[i];
  }
  for (; next < count; next += THREADS) sum += numbers[next];
  return sum;
}

template <auto kernel, class S = Signature<decltype(kernel)>>
INLINE void runBlock(const typename S::Call& call) {
  const Launch& launch = call.launch;
  const int chain = launch.firstChain + (launch.backwards ? gridDim.y - 1 - blockIdx.y : blockIdx.y);
  const unsigned place = PLACE(launch, launch.backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x, 1);
  if (!launch.includes(chain)) return;
  if constexpr (constexpr int n = totalsIn<typename S::Item>; n >= 0) {
    Totals<n> totals{chain, int(place), int(launch.bands), {}};
    UNROLL for (int k = 0; k < n; k++) totals.value[k] = shareOfThread(launch.partialsOf(chain, place, n, k), launch.blocks);
    sumOverBlock(totals.value);
    if (threadIdx.x == 0) invoke<kernel>(call.arguments, totals);
  } else {
    const unsigned band = launch.bands == 1 ? 0 : place / unsigned(launch.blocks);
    const unsigned block = place - band * unsigned(launch.blocks), thread = block * THREADS + threadIdx.x;
    const bool beyond = FULL_BLOCKS && block * THREADS >= unsigned(launch.halves);  // a launch has a multiple of 32 threads
    if constexpr (isSame<typename S::Result, void>) {
      if (!beyond) runThread<kernel, FULL_BLOCKS>(call, LATTICE_OF(launch), chain, band, thread);
    } else {
      auto sums = beyond ? typename S::Result() : runThread<kernel, FULL_BLOCKS>(call, LATTICE_OF(launch), chain, band, thread);
      sumOverBlock(sums.value);
      if (threadIdx.x != 0) return;
      UNROLL for (int k = 0; k < sums.count; k++)
        launch.partialsOf(chain, band, sums.count, k)[block] = sums.value[k];
    }
  }
}

// Slabs that share a queue share a launch, in which each is a layer of the grid. Mirrors CudaLaunch.java.
template <class Call> struct Layers {
  static constexpr int most = MOST_SLABS * sizeof(Call) <= 4096 ? MOST_SLABS : 1;
  Call of[most];
};

extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
run(const __grid_constant__ Layers<Signature<decltype(&KERNEL)>::Call> layers) {
  awaitLastLaunch();
  runBlock<&KERNEL>(layers.of[layers.most > 1 ? blockIdx.z : 0]);
}
