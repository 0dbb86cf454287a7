# Usage: hoist run Rscript lm.R ROWS COLUMNS. It fits three times, and then with an aliased column; HOIST_LOG=1 shows dqrls's times.
size <- as.integer(commandArgs(TRUE))
x <- matrix(runif(prod(size)), size[1])
y <- runif(size[1])
for (round in 1:4) {
    if (round == 4) x[, 3] <- x[, 1] + x[, 2]
    fit <- .lm.fit(x, y)
}
kept <- fit$pivot[seq_len(fit$rank)]
b <- replace(numeric(size[2]), kept, fit$coefficients[seq_len(fit$rank)])
cat("rank", fit$rank, "residual", norm(crossprod(x, y - x %*% b), "F") / (norm(x, "F") * sqrt(sum(y^2))), "\n")
