\\ Expected values for chains in p257, from plain Velu's formulas on PARI's curves. It takes several minutes:
\\
\\   gp -q tests/data/large_primes.gp > tests/data/large_primes.json
\\
\\ As in chains.gp, an image is given by X a / b on the model Y^2 = X^3 + aX + b, which twisting does not change.

default(parisize, "256M");
setrand(17);
p = 0x1E409D8D53CF3BEB65B5F41FB53B25EBEAF37761CD8BA996684150A40FFFFFFFF;
i = ffgen(Mod(1, p) * ('i^2 + 1));
non_square = i;
while (issquare(non_square), non_square += 1);

hex(x) = {
  my(digits_of = n -> concat(apply(byte -> strprintf("%02x", byte), Vecrev(digits(n, 256), 33))));
  Str("\"", digits_of(polcoef(x.pol, 0)), digits_of(polcoef(x.pol, 1)), "\"");
}
list(xs) = Str("[", strjoin(apply(hex, xs), ", "), "]");

\\ y^2 = x^3 + ax^2 + x if d = 1, or else its twist, on which every abscissa is d times as large.
model(a, d) = ellinit([0, a * d, 0, d^2, 0] * i^0);

\\ The quotient by T, of prime order l, and the images of the abscissas.
velu(E, T, l, xs) = {
  my(R = T, v = 0, w = 0, images = xs);
  for (k = 1, l \ 2,
    my(x = R[1], t = (3 * x^2 + 2 * E.a2 * x + E.a4) * if (l == 2, 1, 2), u = 4 * R[2]^2);
    v += t;
    w += u + x * t;
    for (m = 1, #xs, my(r = 1 / (xs[m] - x)); images[m] += (t + u * r) * r);
    R = elladd(E, R, T));
  [ellinit([0, E.a2, 0, E.a4 - 5 * v, E.a6 - 4 * E.a2 * v - 7 * w]), images];
}

\\ The same for K of any order n, from the smallest prime up.
quotient(E, K, n, xs) = {
  while (n > 1,
    my(l = factor(n)[1, 1], T = ellmul(E, K, n / l), F);
    n /= l;
    [F, xs] = velu(E, T, l, if (n > 1, concat(xs, K[1]), xs));
    if (l < 200 && F.j != ellinit(ellisogeny(E, T, 1)).j, error("PARI's own isogeny differs"));
    E = F;
    if (n > 1, K = [xs[#xs], ellordinate(E, xs[#xs])[1]]; xs = xs[^#xs]));
  [E, xs];
}

basis(E, n) = {
  my(order = if ((p + 1) % n == 0, p + 1, p - 1));
  while (1,
    my([P, Q] = vector(2, k, ellmul(E, random(E), order / n)));
    if (fforder(ellweilpairing(E, P, Q, n), n) == n, return([P, Q])));
}

random_coefficient() = {
  my(E = model(6, 1), F = quotient(E, basis(E, 5^10)[1], 5^10, [])[1], root = basis(F, 2)[1][1]);
  (3 * root + F.a2) / sqrt(3 * root^2 + 2 * F.a2 * root + F.a4);
}

twist_for(n) = if ((p + 1) % n == 0, i^0, non_square);
abscissas(E, d, P, Q) = list([P[1], Q[1], ellsub(E, P, Q)[1]] / d);

walk(n) = {
  my(d = twist_for(n), E = model(random_coefficient(), d), [P, Q] = basis(E, n), s = random(n));
  my(points = [random(i)], [F, images] = quotient(E, elladd(E, P, ellmul(E, Q, s)), n, points * d));
  my(degree = strjoin([Str(f[1], "^", f[2]) | f <- Col(factor(n))], "*"));
  Str("{\"degree\": \"", degree, "\", \"scalar\": \"", strprintf("0x%x", s), "\",\n",
      " \"basis\": ", abscissas(E, d, P, Q), ",\n",
      " \"points\": ", list(points), ",\n",
      " \"j_invariant\": ", hex(F.j), ",\n",
      " \"invariants\": ", list([(x + F.b2 / 12) * 18 * F.c4 / F.c6 | x <- images]), "}");
}

\\ Each is wrong only at the prime l.
bad_bases(n, l) = {
  my(d = twist_for(n), E = model(random_coefficient(), d), [P, Q] = basis(E, n), lQ = ellmul(E, Q, l));
  my(cases = [["wrong order", P, lQ], ["dependent", P, elladd(E, ellmul(E, P, l \ 3), lQ)],
              ["dependent", P, elladd(E, P, lQ)], ["dependent", P, ellsub(E, lQ, P)]]);
  [Str("{\"degree\": \"", n, "\", \"cause\": \"", c[1], "\",\n \"basis\": ", abscissas(E, d, c[2], c[3]), "}") | c <- cases];
}

{
  my(primes = [l | l <- concat(factor(p + 1)[, 1], factor(p - 1)[, 1])~, l > 7]);
  my(walks = apply(walk, concat(primes, [8 * 25 * 7 * 11 * 1181, 27 * 31 * 1549, (p - 1) / 2, p + 1])));
  my(bad = concat([bad_bases(20 * 11 * 163, 11), bad_bases(9 * 31 * 43, 43), bad_bases(7 * 6548911, 6548911)]));
  print("{\"walks\": [\n", strjoin(walks, ",\n"), "\n], \"bad_bases\": [\n", strjoin(bad, ",\n"), "\n]}");
}
quit;
