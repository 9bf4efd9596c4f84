# %% [markdown]
# # The group action, with NumPy
# Run this as a script, or cell by cell in an editor or through Jupytext.

# %%
import numpy as np

import warpside

SET = "csidh-512"
engine = warpside.Engine()
details = engine.parameter_set(SET)
print(f"{engine.backend}: p has {details.prime_bits} bits, and the primes end in {details.odd_primes[-1]}")

# %% A vector has an exponent for each prime. NumPy's generator will do for experiments, but not for keys.
a, b = np.random.default_rng(1).integers(-2, 3, size=(2, 8, details.primes), dtype=np.int8)
curves = engine.act(SET, a, bound=2)
print(f"eight curves make an array of shape {curves.array().shape}")

# %% Vectors add: b after a is a + b.
in_turn, at_once = engine.act(SET, b, curves, bound=2), engine.act(SET, a + b, bound=4)
print("[b][a]E = [a + b]E:", np.array_equal(in_turn, at_once))

# %% The twist of [a]E is [-a]E. Public vectors need no bound, and are faster.
print("the twist negates:", np.array_equal(engine.twist(SET, curves), engine.act_public_vartime(SET, -a)))

# %% A curve y^2 = x^3 + Ax^2 + x may be given as the integer A.
step = [1] + [0] * (details.primes - 1)
(neighbour,) = engine.act_public_vartime(SET, step, 0)
print(f"a 3-isogeny from A = 0 leads to A = {details.curve_to_integer(neighbour):#x}")

# %% A bad item fails alone.
results = engine.act_public_vartime(SET, step, [0, 1, 2, -6])
for index, error in results.errors.items():
    print(f"item {index}: {error}")
