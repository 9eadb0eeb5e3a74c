// The fifth dimension: where its slices lie in memory, and the matrices that act on them.
//
// To solvers a five-dimensional field is one on a lattice whose z extent is Ls times as long. Within a time slice the
// order is this file's own. The Ls values of a site are adjacent, so that their threads load each link together. The
// sites come in tiles of 2 x 2 in x and y, so that a block finds more of its neighbours in the cache.
#include "device/stack.cuh"
#include "wilson/spin.cuh"

// The place of slice s at the four-dimensional site x.
template <int Ls> INLINE Site stacked(Site x, int s) {
  const auto& extent = x.lattice.extent;
  const unsigned t = x.at[0], i = x.at[1], j = x.at[2], k = x.at[3];
  const unsigned tile = ((t * (extent[1] / 2) + i / 2) * (extent[2] / 2) + j / 2) * (extent[3] / 2) + k / 2;
  x.half = (4 * tile + 2 * (i % 2) + j % 2) * Ls + s;
#if INTERLEAVED
  x.home.block = x.home.block * Ls + s;
#endif
  x.lattice.extent[3] *= Ls;
  return x;
}

// stacked(x + mu) - stacked(x), in a few instructions.
template <int Ls> INLINE int stepInStack(const Site& x, Direction mu) {
  const auto& extent = x.lattice.extent;
  const int inTile = mu.axis == 1 ? 2 : mu.axis == 2 ? 1 : 0, width = mu.axis == 0 ? 1 : 2;
  int toNextTile = 4;
  UNROLL for (int axis = 3; axis > mu.axis; axis--) toNextTile *= extent[axis] / 2;
  const int here = x.at[mu.axis], edge = mu.sign > 0 ? extent[mu.axis] - 1 : 0;
  const int out = toNextTile - inTile, around = out - extent[mu.axis] / width * toNextTile;
  const int unit = mu.sign * Ls;
  return here == edge ? unit * around : (here & (width - 1)) == (edge & (width - 1)) ? unit * out : unit * inTile;
}

template <int Ls> INLINE int sliceOf(const Site& place) { return unsigned(place.half) % Ls; }

template <int Ls> INLINE Site siteOf(Site place) {
  auto& extent = place.lattice.extent;
  extent[3] /= Ls;
  const unsigned site = unsigned(place.half) / Ls, row = site / 4 / (extent[3] / 2), plane = row / (extent[2] / 2);
  place.at[0] = plane / (extent[1] / 2);
  place.at[1] = 2 * (plane % (extent[1] / 2)) + site / 2 % 2;
  place.at[2] = 2 * (row % (extent[2] / 2)) + site % 2;
  place.at[3] = 2 * (site / 4 % (extent[3] / 2)) + ((place.parity + place.at[0] + place.at[1] + place.at[2]) & 1);
  place.locate();
  return place;
}

// The same site at another slice.
template <int Ls> INLINE Site atSlice(Site place, int s) {
#if INTERLEAVED
  place.home.block += s - sliceOf<Ls>(place);
#endif
  place.half += s - sliceOf<Ls>(place);
  return place;
}

// One spin of psi at the same site in slice s. Where a warp holds whole sites, that thread has it among its `own`.
template <int Ls, class Quarks>
INLINE auto spinInSlice(const Quarks& psi, const Site& place, const typename Quarks::Value& own, int spin, int s) {
#ifdef __CUDACC_RTC__
  if constexpr (32 % Ls == 0) {
    auto theirs = own[spin];
    UNROLL_UP_TO(32, realsIn<decltype(theirs)>)
    for (int k = 0; k < realsIn<decltype(theirs)>; k++) realAt(theirs, k) = __shfl_sync(0xffffffff, realAt(theirs, k), s, Ls);
    return theirs;
  } else
#endif
    return psi(atSlice<Ls>(place, s))[spin];
}

// (p + q L) / (1 - kappa L), where (L psi)_s = Pp psi_(s-1) + Pm psi_(s+1), times -m across the walls. Its transpose
// has Pp and Pm exchanged. Mirrors WallMatrix.java.
template <class R> struct alignas(16) WallMatrix {
  R p, q, kappa;
  R corner;      // -m
  R closure;     // -m / (1 + m kappa^Ls)
  R transposed;  // 0 or 1
  R padding[2];

  // Whether L takes this spin from s + 1.
  INLINE bool looksUp(int spin) const { return (spin >= 2) != (transposed != 0); }

  // The matrix times the spinors psiAt(s) of one site. All threads of the site must call it.
  template <int Ls, int d, class PsiAt> INLINE Spinor<Varying<R>, d> times(int s, PsiAt psiAt) const {
    const bool mixes = q != 0 || kappa != 0;
    const auto reversed = [&](int row) { return looksUp(row / d); };
    // y_k = line_k + kappa y_(k-1). A first sweep finds y_(-1) = -m y_(Ls-1).
    const auto transform = [&](Array<Complex<Varying<R>>, Ls>& line) {
      Complex<Varying<R>> previous{};
      UNROLL_UP_TO(32, Ls) for (int k = 0; k < Ls; k++) previous = line[k] + kappa * previous;
      previous = closure * previous;
      if (q == 0) {  // as in Shamir's action
        UNROLL_UP_TO(32, Ls) for (int k = 0; k < Ls; k++) {
          previous = line[k] + kappa * previous;
          line[k] = p * previous;
        }
        return;
      }
      UNROLL_UP_TO(32, Ls) for (int k = 0; k < Ls; k++) {
        const auto y = line[k] + kappa * previous;
        line[k] = p * y + q * previous;
        previous = y;
      }
    };
    auto product = alongStack<Ls, Varying<R>>(s, mixes, psiAt, reversed, transform);
    if (!mixes && p != 1) product = p * product;
    return product;
  }

  // sum += (p + q L) psi, for a matrix with kappa = 0 and a field that is in memory.
  template <int Ls, int d, class Quarks> INLINE void addTimes(Spinor<Varying<R>, d>& sum, const Quarks& psi, const Site& place) const {
    const WallMatrix m = *this;  // loaded in one go
    const auto own = psi(place);
    addProduct(sum, m.p, own);
    UNROLL for (int spin = 0; spin < 4; spin++) {
      const int from = sliceOf<Ls>(place) + (m.looksUp(spin) ? 1 : -1);
      const bool wraps = from < 0 || from == Ls;
      addProduct(sum[spin], wraps ? m.corner * m.q : m.q, spinInSlice<Ls>(psi, place, own, spin, (from + Ls) % unsigned(Ls)));
    }
  }
};
