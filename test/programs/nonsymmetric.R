# Usage: Rscript nonsymmetric.R N. With default settings, the first round earns the start.
set.seed(1)
n <- as.integer(commandArgs(TRUE)[1]) %/% 2
a <- matrix(rnorm(n * n), n)
x <- rnorm(n)
for (round in 1:2) {
    e <- eigen(a)
    expected <- e$vectors %*% (e$values * x)
    stopifnot(max(abs(a %*% (e$vectors %*% x) - expected)) < 1e-11 * max(abs(expected)))
    stopifnot(max(abs(colSums(abs(e$vectors)^2) - 1)) < 1e-11)
}
