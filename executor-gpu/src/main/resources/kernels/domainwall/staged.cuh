// Wilson's hop in one slice of the fifth dimension. With its links shared it has little to load, so a GPU is bound by its
// instructions and by the wait for each load. There the same hop gets its links and neighbours in a cheaper way.
#include "domainwall/fifth.cuh"
#include "domainwall/prefetch.cuh"
#include "domainwall/star.cuh"

template <int Ls, class L, class Couplings, class Quarks>
INLINE auto plainHop(const L& U, const Couplings& k, const Quarks& psi, const Site& place, int s) {
  return hop(U, k, [&](const Site& y) { return psi(stacked<Ls>(y, s)); }, siteOf<Ls>(place));
}

template <int Ls, class L, class Couplings, class Quarks>
INLINE auto hopInSlice(const L& U, const Couplings& k, const Quarks& psi, const Site& place, int s) {
  return plainHop<Ls>(U, k, psi, place, s);
}

#ifdef __CUDACC_RTC__
// The links of a site in shared memory. Each of its threads fetches a part. Nothing waits for earlier readers,
// so a kernel may hop only once.
template <int dimension, int Ls> struct StagedStar {
  static constexpr int d = dimension, sites = THREADS / Ls, chunks = 2 * StarLinks<d>::reals;
  using Chunk = typename StarLinks<d>::Chunk;
  static constexpr bool fits = sites * chunks * sizeof(Chunk) <= 16 * 1024;

  Chunk* star;

  INLINE StagedStar(const StarLinks<d>& U, const Site& x, int s) {
    __shared__ Chunk stars[sites][chunks];
    star = stars[threadIdx.x / Ls];
    UNROLL for (int c = 0; c < chunks; c += Ls) if (c + s < chunks) star[c + s] = U.of(x)[c + s];
  }

  INLINE auto operator()(const Site&, Direction mu) const { return StarLinks<d>::linkIn(star, mu); }
};

// A spinor in fixed point as it is stored. Each word is a complex number.
template <int d> struct Packed {
  using Quarks = Spinors<Half, d>;

  typename Quarks::Chunk chunk[Quarks::chunks];
  float scale;
  Array<SpinPair<float>, d> upper;  // once projected

  INLINE unsigned word(int spin, int colour) const { return chunk[(spin * d + colour) / 4].item[(spin * d + colour) % 4]; }
};

// Adds the two halves as integers, and so unpacks half as many numbers. The sum goes into the last bits of 1.5 * 2^23.
template <int axis, int d> INLINE void project(Packed<d>& psi, float gammaFactor) {
  constexpr SpinMatrix g = gamma(axis);
  EACH(i, d) UNROLL for (int spin = 0; spin < 2; spin++) UNROLL for (int part = 0; part < 2; part++) {
    const int power = g.power[spin];
    const bool adds = (gammaFactor > 0) == ((power + 1 - part) % 4 < 2);
    const unsigned pair = __byte_perm(psi.word(spin, i), psi.word(g.column[spin], i), 0x5410 + 0x22 * part + 0x2200 * ((part + power) % 2));
    unsigned sum = bitsOfFloat(0x1.8p23f) - (adds ? 65536 : 0);
    asm("dp2a.lo.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(pair), "r"(adds ? 0x0101 : 0xff01));  // first +- second
    psi.upper[i].v.item[2 * spin + part] = fmaf(floatOfBits(sum), psi.scale * 0x1p-15f, psi.scale * -0x1.8p8f);
  }
}

template <int d> INLINE Packed<d> fetched(const Spinors<Half, d>& psi, const Site& place) {
  Packed<d> packed;
  UNROLL for (int c = 0; c < psi.chunks; c++) packed.chunk[c] = psi.chunk(place, 0, c);
  packed.scale = psi.scale(place, 0);
  return packed;
}

template <int d> INLINE Weyl<float, d> fetched(const Spinors<Single, d>& psi, const Site& place) { return Weyl<float, d>::of(psi(place)); }

// The neighbours in a slice. The first few are fetched at once, while the links are on their way.
template <int Ls, int d, class Quarks> struct Ahead {
  static constexpr int count = Quarks::Precision::isScaled ? 4 : 1;

  const Quarks& psi;
  int s;
  decltype(fetched<d>(psi, Site{})) first[count];

  INLINE Ahead(const Quarks& psi, const Site& x, int s) : psi(psi), s(s) {
    UNROLL for (int n = 0; n < count; n++) first[n] = fetch(x, Direction{n / 2, n % 2 ? -1 : 1});
  }

  INLINE auto fetch(const Site& x, Direction mu) const { return fetched<d>(psi, stacked<Ls>(x + mu, s)); }
};

template <class R, int d, int Ls, class Quarks> INLINE auto neighbour(const Ahead<Ls, d, Quarks>& psi, const Site& x, Direction mu) {
  const int n = StarLinks<d>::numberOf(mu);
  return n < psi.count ? psi.first[n] : psi.fetch(x, mu);
}

template <int Ls, int d, class Couplings, class Quarks>
INLINE auto hopInSlice(const StarLinks<d>& U, const Couplings& k, const Quarks& psi, const Site& place, int s) {
  if constexpr (StagedStar<d, Ls>::fits) {
    const Site x = siteOf<Ls>(place);
    const StagedStar<d, Ls> star(U, x, s);
    const Ahead<Ls, d, Quarks> neighbours(psi, x, s);
    prefetchForLaterHop<Ls>(U, psi, place);
    meetInStack<Ls>();
    return hop(star, k, neighbours, x);
  } else {
    return plainHop<Ls>(U, k, psi, place, s);
  }
}
#endif
