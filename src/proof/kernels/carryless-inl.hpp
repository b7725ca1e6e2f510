// F's kernels over vectors of any width. Each x86-64 kernel file includes this once, inside its own
// private namespace and under its own instruction set, so it includes nothing itself.

// One element, which serves for the ends of runs.
struct Narrow {
  using Vector = __m128i;
  static constexpr std::size_t kLanes = 1;

  static Vector load(const void* from) { return _mm_loadu_si128(static_cast<const Vector*>(from)); }
  static void store(Vector v, void* to) { _mm_storeu_si128(static_cast<Vector*>(to), v); }
  static Vector all(const Element& element) { return load(&element); }
  static Vector shifted_up(Vector v) { return _mm_bslli_si128(v, 8); }
  template <int kHalves>
  static Vector product(Vector a, Vector b) {
    return _mm_clmulepi64_si128(a, b, kHalves);
  }
};

// A sum of products in each lane, as low + x^64 middle + x^128 high.
template <class Lanes>
class Products {
 public:
  using Vector = typename Lanes::Vector;

  Products& add(Vector a, Vector b) {
    low_ ^= Lanes::template product<0x00>(a, b);
    middle_ ^= Lanes::template product<0x01>(a, b);
    middle_ ^= Lanes::template product<0x10>(a, b);
    high_ ^= Lanes::template product<0x11>(a, b);
    return *this;
  }

  [[nodiscard]] Vector reduced() const { return low_ ^ times_x64(middle_ ^ times_x64(high_)); }

  // Of all the lanes.
  [[nodiscard]] Element total() const {
    std::array<Element, Lanes::kLanes> lanes;
    Lanes::store(reduced(), lanes.data());
    Element sum;
    for (const Element& lane : lanes) sum += lane;
    return sum;
  }

 private:
  static Vector times_x64(Vector v) {
    return Lanes::shifted_up(v) ^ Lanes::template product<0x01>(v, Lanes::all({0x87, 0}));
  }

  Vector low_{};
  Vector middle_{};
  Vector high_{};
};

// Each goes as far as whole vectors do, and leaves the rest to the narrow one.
template <class Lanes>
struct Carryless {
  static constexpr bool kIsWide = Lanes::kLanes > 1;

  static void add(std::span<std::uint8_t> out, const std::uint8_t* in) {
    constexpr std::size_t kStep = Lanes::kLanes * sizeof(Element);
    std::size_t i = 0;
    for (; i + kStep <= out.size(); i += kStep) {
      Lanes::store(Lanes::load(&out[i]) ^ Lanes::load(in + i), &out[i]);
    }
    if constexpr (kIsWide) Carryless<Narrow>::add(out.subspan(i), in + i);
  }

  static void scale_add(std::span<Element> out, const Element& factor, const Element* in) {
    const auto factors = Lanes::all(factor);
    std::size_t i = 0;
    for (; i + Lanes::kLanes <= out.size(); i += Lanes::kLanes) {
      const auto product = Products<Lanes>().add(factors, Lanes::load(in + i)).reduced();
      Lanes::store(Lanes::load(&out[i]) ^ product, &out[i]);
    }
    if constexpr (kIsWide) Carryless<Narrow>::scale_add(out.subspan(i), factor, in + i);
  }

  static void multiply(std::span<Element> out, const Element* factors) {
    std::size_t i = 0;
    for (; i + Lanes::kLanes <= out.size(); i += Lanes::kLanes) {
      Lanes::store(Products<Lanes>().add(Lanes::load(&out[i]), Lanes::load(factors + i)).reduced(),
                   &out[i]);
    }
    if constexpr (kIsWide) Carryless<Narrow>::multiply(out.subspan(i), factors + i);
  }

  static Element dot(std::span<const Element> a, const Element* b) {
    Products<Lanes> sums;
    std::size_t i = 0;
    for (; i + Lanes::kLanes <= a.size(); i += Lanes::kLanes) {
      sums.add(Lanes::load(&a[i]), Lanes::load(b + i));
    }
    if constexpr (kIsWide) {
      if (i < a.size()) return sums.total() + Carryless<Narrow>::dot(a.subspan(i), b + i);
    }
    return sums.total();
  }
};
