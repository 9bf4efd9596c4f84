#include "tests/support/reference.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace warpside::testing {
namespace {

using Affine = std::optional<std::pair<Int, Int>>;

// The chord-and-tangent law on b y^2 = x^3 + ax^2 + x, with b chosen so that a given x has y = 1 or 0.
class Group {
 public:
  Group(const Reference& f, Int a, const Int& x)
      : f_(f), a_(std::move(a)), b_(f.mod(((x + a_) * x + 1) * x)) {
    generator = {x, b_ == 0 ? 0 : 1};
    if (b_ == 0) b_ = 1;
  }

  [[nodiscard]] Affine add(const Affine& left, const Affine& right) const {
    if (!left || !right) return left ? left : right;
    const Int& x1 = left->first;
    const Int& y1 = left->second;
    const Int& x2 = right->first;
    const Int& y2 = right->second;
    if (x1 == x2 && f_.mod(y1 + y2) == 0) return std::nullopt;
    const Int slope = x1 == x2 ? f_.mod((3 * x1 * x1 + 2 * a_ * x1 + 1) * f_.inverse(2 * b_ * y1))
                               : f_.mod((y2 - y1) * f_.inverse(x2 - x1));
    const Int x3 = f_.mod(b_ * slope * slope - a_ - x1 - x2);
    return std::pair{x3, f_.mod(slope * (x1 - x3) - y1)};
  }

  Affine generator;

 private:
  const Reference& f_;
  Int a_;
  Int b_;
};

}  // namespace

Words to_words(const Int& n) {
  Words words{};
  mpz_export(words.data(), nullptr, -1, sizeof words[0], 0, 0, n.get_mpz_t());
  return words;
}

Int from_words(const Words& words) {
  Int n;
  mpz_import(n.get_mpz_t(), words.size(), -1, sizeof words[0], 0, 0, words.data());
  return n;
}

Reference::Reference(const FieldData& field) : p(Int(1) << field.plan->twos), bytes_(field.bytes()) {
  for (int i = 0; i < field.plan->prime_count; i++) p *= primes.emplace_back(field.plan->primes[i].degree);
  p -= 1;
}

Int Reference::mod(const Int& n) const {
  const Int rest = n % p;
  return rest < 0 ? Int(rest + p) : rest;
}

Int Reference::inverse(const Int& n) const {
  Int result;
  return mpz_invert(result.get_mpz_t(), n.get_mpz_t(), p.get_mpz_t()) != 0 ? result : 0;
}

Abscissa Reference::ratio(const Words& x, const Words& z) const {
  if (from_words(z) == 0) return std::nullopt;
  return mod(from_words(x) * inverse(from_words(z)));
}

Bytes Reference::encode(const Int& a) const {
  Bytes bytes(bytes_);
  mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, mod(a << (8 * bytes_)).get_mpz_t());
  return bytes;
}

SecretBytes Reference::encode_secret(const Int& a) const {
  const Bytes bytes = encode(a);
  return {bytes.begin(), bytes.end()};
}

int Reference::side(const Int& a, const Int& x) const {
  return mpz_legendre(mod(((x + a) * x + 1) * x).get_mpz_t(), p.get_mpz_t());
}

bool Reference::is_supersingular(const Int& a) const {
  int trace = 0;
  for (Int x = 0; x < p; x++) trace += side(a, x);
  return trace == 0 && mod(a * a - 4) != 0;
}

std::vector<Int> Reference::supersingular_curves() const {
  std::vector<Int> curves;
  for (Int a = 0; a < p; a++) {
    if (is_supersingular(a)) curves.push_back(a);
  }
  return curves;
}

Abscissa Reference::multiply(const Int& a, const Abscissa& x, const Int& k) const {
  if (!x) return x;
  const Group group(*this, a, *x);
  Affine sum;
  for (size_t bit = mpz_sizeinbase(k.get_mpz_t(), 2); bit-- > 0;) {
    sum = group.add(sum, sum);
    if (mpz_tstbit(k.get_mpz_t(), bit) != 0) sum = group.add(sum, group.generator);
  }
  return sum ? Abscissa(sum->first) : std::nullopt;
}

Int Reference::point_of_order(const Int& a, int wanted_side, const Int& order) const {
  for (Int x = 2;; x++) {
    if (side(a, x) != wanted_side) continue;
    const Abscissa point = multiply(a, x, (p + 1) / order);
    const auto lacks = [&](int prime) { return order % prime == 0 && !multiply(a, point, order / prime); };
    if (std::none_of(primes.begin(), primes.end(), lacks)) return point.value();
  }
}

Reference::Isogeny Reference::isogeny(const Int& a, const Int& kernel, int degree,
                                      const std::vector<Int>& points) const {
  const Group group(*this, a, kernel);
  Int sum = 0;
  Int product = 1;
  std::vector<std::pair<Int, Int>> fractions(points.size(), {1, 1});
  Affine multiple;
  for (int i = 0; i < degree / 2; i++) {
    multiple = group.add(multiple, group.generator);
    const Int& x = multiple.value().first;
    sum += inverse(x) - x;
    product = mod(product * x);
    for (size_t j = 0; j < points.size(); j++) {
      fractions[j] = {mod(fractions[j].first * (points[j] * x - 1)),
                      mod(fractions[j].second * (points[j] - x))};
    }
  }
  Isogeny result{mod((6 * sum + a) * product * product), {}};
  for (size_t j = 0; j < points.size(); j++) {
    const Int factor = fractions[j].first * inverse(fractions[j].second);
    result.images.push_back(mod(points[j] * factor * factor));
  }
  return result;
}

Int Reference::act(Int a, const std::vector<int>& exponents) const {
  for (size_t i = 0; i < primes.size(); i++) {
    for (int step = 0; step < std::abs(exponents[i]); step++) {
      a = isogeny(a, point_of_order(a, exponents[i] > 0 ? 1 : -1, primes[i]), primes[i]).codomain;
    }
  }
  return a;
}

}  // namespace warpside::testing
