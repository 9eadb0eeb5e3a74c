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

  INLINE auto operator()(Direction mu) const { return StarLinks<d>::linkIn(star, mu); }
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
    const unsigned start = bitsOfFloat(0x1.8p23f) - (adds ? 65536 : 0);
    unsigned sum;
    asm("dp2a.lo.u32.s32 %0, %1, %2, %3;" : "=r"(sum) : "r"(pair), "r"(adds ? 0x0101 : 0xff01), "r"(start));  // first +- second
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
  static constexpr int count = !Quarks::Precision::isScaled ? 1 : d == 2 ? 4 : 6;  // as many as fit the registers

  const Quarks& psi;
  const Site &x, &place;
  decltype(fetched<d>(psi, Site{})) first[count];

  INLINE Ahead(const Quarks& psi, const Site& x, const Site& place) : psi(psi), x(x), place(place) {
    UNROLL for (int n = 0; n < count; n++) first[n] = fetch(Direction{n / 2, n % 2 ? -1 : 1});
  }

  INLINE auto operator()(Direction mu) const {
    const int n = StarLinks<d>::numberOf(mu);
    return n < count ? first[n] : fetch(mu);
  }

  INLINE auto fetch(Direction mu) const {
    Site next = stacked<Ls>(x + mu, 0);
    next.half = place.half + stepInStack<Ls>(x, mu);
    return fetched<d>(psi, next);
  }
};

// The two terms of an axis give the upper half a + b, and the lower one g (b - a). The products of b start from a,
// so that a + b costs nothing, and b - a = (a + b) - 2 a.
template <int axis, class Star, class Neighbours, int d>
INLINE void addHopsAlong(Weyl<float, d>& sum, const Star& U, float gammaSign, const Neighbours& psi) {
  Array<SpinPair<float>, d> a, both;
  auto ahead = psi({axis, +1});
  const auto u = U({axis, +1});
  project<axis>(ahead, -gammaSign);
  EACH(i, d) {
    a[i] = u[i][0] * ahead.upper[0];
    EACH(j, d) if (j > 0) addProduct(a[i], u[i][j], ahead.upper[j]);
  }
  auto behind = psi({axis, -1});
  const auto v = U({axis, -1});
  project<axis>(behind, gammaSign);
  EACH(i, d) {
    both[i] = a[i];
    EACH(j, d) addProduct(both[i], v[i][j], behind.upper[j]);
    sum.upper[i] = axis == 0 ? both[i] : sum.upper[i] + both[i];
    addProduct(sum.lower[i], gammaSign, gammaBlockTimes<axis, 2>(both[i]));
    addProduct(sum.lower[i], -2 * gammaSign, gammaBlockTimes<axis, 2>(a[i]));
  }
}

template <int Ls, int d, class Couplings, class Quarks>
INLINE auto hopInSlice(const StarLinks<d>& U, const Couplings& k, const Quarks& psi, const Site& place, int s) {
  if constexpr (StagedStar<d, Ls>::fits) {
    const Site x = siteOf<Ls>(place);
    const StagedStar<d, Ls> star(U, x, s);
    const Ahead<Ls, d, Quarks> neighbours(psi, x, place);
    prefetchForLaterHop<Ls>(U, psi, place);
    meetInStack<Ls>();
    Weyl<float, d> sum{};
    forEachConstant<4>([&](auto axis) ALWAYS { addHopsAlong<axis.value>(sum, star, k.gammaSign, neighbours); });
    return sum.spinor();
  } else {
    return plainHop<Ls>(U, k, psi, place, s);
  }
}
#endif
