#include "ed25519/ed25519.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/lifetimes.hpp"
#include "ed25519/formulas.hpp"
#include "ed25519/kernels/curve_kernels.hpp"
#include "hash/sha512.hpp"

namespace twinseal::ed25519 {
namespace {

constexpr unsigned kBaseTableWidth = 8;

const Table& base_table() {
  static const Table& table = never_destroyed(Table(base_point(), kBaseTableWidth));
  return table;
}

// [s]B + [k](-A) = R, for an item that has passed every check that needs no multiplication.
struct Equation {
  const Item* item;
  Outcome* outcome;
  // -A is given by its table or, without one, as a point.
  const Table* key_table;
  Point minus_a;
  Scalar s;
  Scalar k;
};

EncodingView r_of(const Item& item) { return item.signature.first<32>(); }

const Table* table_of(const Item& item) {
  const bool usable =
      item.prepared != nullptr && std::ranges::equal(item.prepared->encoding(), item.key);
  return usable ? &item.prepared->table() : nullptr;
}

// Refuses the items that need no equation, and marks the others bad until theirs is seen to hold.
std::vector<Equation> set_up(std::span<const Item> items, std::span<Outcome> outcomes) {
  std::vector<EncodingView> keys;
  for (const Item& item : items) {
    if (table_of(item) == nullptr) keys.push_back(item.key);
  }
  std::vector<std::optional<Point>> points(keys.size());
  decode_keys(keys, points);

  std::vector<Equation> equations;
  equations.reserve(items.size());
  auto next_point = points.begin();
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Table* table = table_of(items[i]);
    const std::optional<Point> a = table == nullptr ? *next_point++ : kIdentity;
    outcomes[i] = a ? Outcome::bad_signature : Outcome::bad_key;
    const std::optional<Scalar> s = Scalar::parse(items[i].signature.last<32>());
    if (!a || !s || encodes_small_order(r_of(items[i]))) continue;
    equations.push_back({.item = &items[i],
                         .outcome = &outcomes[i],
                         .key_table = table,
                         .minus_a = negated(*a),
                         .s = *s});
  }
  return equations;
}

// k = SHA-512(dom2(0, context) || R || A || M), where an empty context has no dom2.
void derive_challenges(std::span<Equation> equations) {
  static constexpr std::string_view kDomain("SigEd25519 no Ed25519 collisions\0", 33);
  struct Buffers {
    std::array<std::uint8_t, kDomain.size() + 1> domain;
    std::array<std::uint8_t, 64> digest;
  };
  std::vector<Buffers> buffers(equations.size());
  std::vector<hash::Job> jobs;
  jobs.reserve(equations.size());
  for (std::size_t i = 0; i < equations.size(); ++i) {
    const Item& item = *equations[i].item;
    ByteView domain;
    if (!item.context.empty()) {
      std::ranges::copy(bytes_of(kDomain), buffers[i].domain.begin());
      buffers[i].domain.back() = static_cast<std::uint8_t>(item.context.size());
      domain = buffers[i].domain;
    }
    jobs.push_back({.input = {domain, item.context, r_of(item), item.key, item.message},
                    .output = buffers[i].digest});
  }
  hash::sha512(jobs);
  for (std::size_t i = 0; i < equations.size(); ++i) {
    equations[i].k = Scalar::reduce(buffers[i].digest);
  }
}

// Adds up the left side of each equation, from parts that the kernels compute side by side.
class LeftSides {
 public:
  explicit LeftSides(std::span<const Equation> equations) : totals_(equations.size()) {
    // A small batch cuts each sum into pieces, to give every lane work.
    const std::size_t pieces = std::max<std::size_t>(1, kernels_.lanes / (2 * equations.size()));
    for (std::size_t i = 0; i < equations.size(); ++i) {
      const Equation& equation = equations[i];
      plan_sum(i, base_table(), equation.s, pieces);
      if (equation.key_table != nullptr) plan_sum(i, *equation.key_table, equation.k, pieces);
    }
    add_sums();
    add_products(equations);
  }

  [[nodiscard]] std::vector<Point> points() const {
    std::vector<Point> points;
    points.reserve(totals_.size());
    for (const auto& total : totals_) points.push_back(total.value_or(kIdentity));
    return points;
  }

 private:
  struct Planned {
    TableSum sum;
    std::size_t owner;
  };

  void plan_sum(std::size_t owner, const Table& table, const Scalar& scalar, std::size_t pieces) {
    const std::size_t piece_size = (table.rows() + pieces - 1) / pieces;
    for (std::size_t row = 0; row < table.rows(); row += piece_size) {
      planned_.push_back({.sum = {.table = &table,
                                  .scalar = &scalar,
                                  .first_row = row,
                                  .row_count = std::min(piece_size, table.rows() - row)},
                          .owner = owner});
    }
  }

  void add_sums() {
    const auto length = [](const Planned& planned) { return planned.sum.row_count; };
    if (!std::ranges::is_sorted(planned_, {}, length)) std::ranges::sort(planned_, {}, length);
    std::vector<TableSum> sums(planned_.size());
    std::ranges::transform(planned_, sums.begin(), &Planned::sum);
    std::vector<Point> parts(sums.size());
    kernels_.sum_rows(sums, parts);
    for (std::size_t i = 0; i < parts.size(); ++i) add(planned_[i].owner, parts[i]);
  }

  void add_products(std::span<const Equation> equations) {
    std::vector<Point> parts;
    std::vector<Scalar> scalars;
    for (const Equation& equation : equations) {
      if (equation.key_table != nullptr) continue;
      parts.push_back(equation.minus_a);
      scalars.push_back(equation.k);
    }
    kernels_.multiply(parts, scalars);
    auto part = parts.begin();
    for (std::size_t i = 0; i < equations.size(); ++i) {
      if (equations[i].key_table == nullptr) add(i, *part++);
    }
  }

  void add(std::size_t owner, const Point& part) {
    std::optional<Point>& total = totals_[owner];
    total = total ? *total + addend_of(part) : part;
  }

  const CurveKernels& kernels_ = curve_kernels();
  std::vector<Planned> planned_;
  std::vector<std::optional<Point>> totals_;
};

}  // namespace

bool is_valid_public_key(ByteView key) {
  return key.size() == kKeySize && decode_key(key.first<kKeySize>()).has_value();
}

bool has_small_order(ByteView point) {
  return point.size() == kKeySize && encodes_small_order(point.first<kKeySize>());
}

std::string_view batch_kernels_name() { return curve_kernels().name; }

PreparedKey::PreparedKey(EncodingView key, Table table) : table_(std::move(table)) {
  std::ranges::copy(key, encoding_.begin());
}

std::optional<PreparedKey> PreparedKey::from(EncodingView key, unsigned width) {
  const std::optional<Point> a = decode_key(key);
  if (!a) return std::nullopt;
  return PreparedKey(key, Table(negated(*a), width));
}

void verify(std::span<const Item> items, std::span<Outcome> outcomes) {
  std::vector<Equation> equations = set_up(items, outcomes);
  if (equations.empty()) return;
  derive_challenges(equations);

  std::vector<Encoding> encodings(equations.size());
  encode_points(LeftSides(equations).points(), encodings);
  for (std::size_t i = 0; i < equations.size(); ++i) {
    if (std::ranges::equal(encodings[i], r_of(*equations[i].item))) {
      *equations[i].outcome = Outcome::valid;
    }
  }
}

}  // namespace twinseal::ed25519
