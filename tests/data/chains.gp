\\ Expected values for isogeny chains, from PARI's own curves and isogenies:
\\
\\   gp -q tests/data/chains.gp > tests/data/chains.json
\\
\\ PARI's codomains are not Montgomery curves, so an image is given by a number that no isomorphism changes:
\\ X a / b, on the model Y^2 = X^3 + aX + b.

default(parisize, "256M");
setrand(7);

hex(x) = {
  my(digits_of = n -> concat(apply(byte -> strprintf("%02x", byte), Vecrev(digits(n, 256), size))));
  Str("\"", digits_of(polcoef(x.pol, 0)), digits_of(polcoef(x.pol, 1)), "\"");
}
list(xs) = Str("[", strjoin(apply(hex, xs), ", "), "]");
montgomery(a) = ellinit([0, a, 0, 1, 0] * one);
abscissas(E, P, Q) = [P[1], Q[1], ellsub(E, P, Q)[1]];
invariant(E, R) = (R[1] + E.b2 / 12) * 18 * E.c4 / E.c6;

\\ The quotient by K, of order n, and the images of the points.
quotient(E, K, n, points) = {
  while (n > 1,
    my(l = factor(n)[1, 1], [F, map] = ellisogeny(E, ellmul(E, K, n / l)));
    n /= l;
    E = ellinit(F);
    K = ellisogenyapply(map, K);
    points = apply(R -> ellisogenyapply(map, R), points));
  [E, points];
}

basis(E, n) = {
  while (1,
    my([P, Q] = vector(2, k, ellmul(E, random(E), (p + 1) / n)));
    if (fforder(ellweilpairing(E, P, Q, n), n) == n, return([P, Q])));
}

random_curve() = {
  my(E = montgomery(6), F = quotient(E, basis(E, 3^20)[1], 3^20, [])[1]);
  my(root = basis(F, 2)[1][1]);
  montgomery((3 * root + F.a2) / sqrt(3 * root^2 + 2 * F.a2 * root + F.a4));
}

\\ `over_zero` says which of P, Q and P - Q lies above (0, 0), if the degree is even.
walk(field, degree, over_zero) = {
  my(n = eval(degree), E = random_curve(), P, Q, s = random(n), points = [random(E), random(E)]);
  until (n % 2 == 1 || ellmul(E, [P, Q, ellsub(E, P, Q)][over_zero], n / 2)[1] == 0, [P, Q] = basis(E, n));
  my([F, images] = quotient(E, elladd(E, P, ellmul(E, Q, s)), n, points));
  my(multiples = apply(R -> ellmul(E, R, n), points));
  Str("{\"field\": \"", field, "\", \"degree\": \"", degree, "\", \"scalar\": \"", strprintf("0x%x", s), "\",\n",
      " \"basis\": ", list(abscissas(E, P, Q)), ",\n",
      " \"points\": ", list([R[1] | R <- points]), ",\n",
      " \"j_invariant\": ", hex(F.j), ",\n",
      " \"invariants\": ", list([invariant(F, R) | R <- images]), ",\n",
      " \"multiples\": ", list([R[1] | R <- multiples, R != [0]]), "}");
}

bad_bases(field, degree) = {
  my(n = eval(degree), l = vecmax(factor(n)[, 1]), E = random_curve(), [P, Q] = basis(E, n));
  my(cases = [["wrong order", P, ellmul(E, Q, l)], ["wrong order", random(E), Q],
              ["dependent", P, elladd(E, ellmul(E, P, 1 + 2 * (l > 3)), ellmul(E, Q, l))]]);
  [Str("{\"field\": \"", field, "\", \"degree\": \"", degree, "\", \"cause\": \"", c[1], "\",\n",
       " \"basis\": ", list(abscissas(E, c[2], c[3])), "}") | c <- cases];
}

{
  my(walks = List(), bad = List());
  foreach([["p434", "2^216", "3^137"], ["p436", "2^219", "3^127*5^4*7^2"], ["p443", "2^222", "3^73*5^45"],
           ["p503", "2^250", "3^159"], ["p610", "2^305", "3^192"], ["p751", "2^372", "3^239"],
           ["p765", "2^388", "3^119*5^81"]], row,
    my([field, even, odd] = row);
    p = eval(even) * eval(odd) - 1;
    size = #digits(p, 256);
    one = ffgen(Mod(1, p) * ('i^2 + 1))^0;
    listput(walks, walk(field, even, 1 + random(3)));
    listput(walks, walk(field, odd, 1));
    if (field != "p436", next);
    foreach(["2", "4", "2^5*3^2*5*7^2"], degree, for (k = 1, 3, listput(walks, walk(field, degree, k))));
    foreach(["3", "5", "7", "6", "70", Str(even, "*", odd)], degree, listput(walks, walk(field, degree, 1)));
    foreach(["2^9", "3^4", "2^3*3*7^2"], degree, foreach(bad_bases(field, degree), c, listput(bad, c))));
  print("{\"walks\": [\n", strjoin(Vec(walks), ",\n"), "\n], \"bad_bases\": [\n", strjoin(Vec(bad), ",\n"), "\n]}");
}
quit;
