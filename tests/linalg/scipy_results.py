"""Print the contents of scipy_results.txt: one named list of complex numbers a line."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg


def line(name: str, values: ArrayLike) -> None:
    print(name, *(f"{part:.16g}" for part in np.ravel(values).astype(complex).view(float)))


x = np.sin(0.37 * np.arange(40.0) ** 2).reshape(2, 5, 4)
tall = x + 1j * x[::-1] ** 2
square, b = tall[:, :4], tall[0, :, :2].conj()
gram = tall.conj().mT @ tall
q, r = np.linalg.qr(tall)
signs = np.sign(np.linalg.diagonal(r))
lags = np.array([4, 1 + 1j, 0.5j, -0.25])

line("matmul", gram)
line("kron", np.kron(b, square[1, :2]))
line("cholesky", np.linalg.cholesky(gram))
line("solve", np.linalg.solve(square, b[:4]))
line("inverse", np.linalg.inv(square))
line("determinant", np.linalg.det(square))
line("lu", [linalg.lu(matrix)[2] for matrix in square])
line("triangular", linalg.solve_triangular(square[0], b[:4], trans="C"))
line("q", q * signs[:, None, :])
line("r", r * signs[:, :, None])
line("least_squares", np.linalg.lstsq(tall[1], b)[0])
line("least_norm", np.linalg.lstsq(tall[1].T, b[:4])[0])
line("covariance", np.linalg.solve(gram, b[:4]))
line("singular_values", np.linalg.svdvals(tall))
line("eigvalsh", np.linalg.eigvalsh(square))
line("toeplitz", linalg.solve_toeplitz(lags, b[:4, 0]))
