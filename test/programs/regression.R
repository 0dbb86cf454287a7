# Usage: Rscript regression.R N. With default settings, the first round earns the start.
set.seed(1)
n <- as.integer(commandArgs(TRUE)[1])
x <- matrix(rnorm(n * n), 4 * n)
truth <- rnorm(ncol(x))
y <- drop(x %*% truth)
for (round in 1:2) {
    stopifnot(max(abs(coef(lm(y ~ x)) - c(0, truth))) < 1e-10)
    stopifnot(max(abs(qr.solve(x, y) - truth)) < 1e-10)
}
