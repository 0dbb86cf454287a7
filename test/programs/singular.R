# Usage: Rscript singular.R N. With default settings, the first round earns the start.
set.seed(1)
n <- as.integer(commandArgs(TRUE)[1]) %/% 2
a <- matrix(rnorm(2 * n * n), 2 * n)
x <- rnorm(n)
check <- function(found, expected) stopifnot(max(abs(found - expected)) < 1e-11 * max(abs(expected)))
for (round in 1:2) {
    s <- svd(a)
    check(s$u %*% (s$d * crossprod(s$v, x)), a %*% x)
    p <- prcomp(a)
    centred <- scale(a, scale = FALSE)
    check(p$rotation %*% (p$sdev^2 * crossprod(p$rotation, x)), crossprod(centred, centred %*% x) / (2 * n - 1))
}
