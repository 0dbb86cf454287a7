# Usage: Rscript linpack.R save|compare FILE [SCALE]. It holds qr and lm.fit to what R's own LINPACK gave in an earlier run.
arguments <- commandArgs(TRUE)
s <- if (length(arguments) > 2) as.integer(arguments[3]) else 1
set.seed(1)
random <- function(m, n) matrix(rnorm(m * n), m)
changed <- function(x, j, column) `[<-`(x, , j, column)
tall <- random(60 * s, 23 * s)
wide <- random(19 * s, 41 * s)
group <- factor(rep(seq_len(6 * s), each = 7))
units <- diag(30 * s)

cases <- list(
    tall = list(tall), wide = list(wide), square = list(random(27 * s, 27 * s)),
    one_column = list(random(9, 1)), one_row = list(random(1, 5)), one_element = list(matrix(-3)),
    sums = list(changed(tall, c(4, 17), cbind(tall[, 1] - tall[, 3], tall[, 5] + tall[, 16]))),
    zero_columns = list(changed(tall, c(1, 9), 0)), zeros = list(0 * tall),
    dummies = list(cbind(1, diag(nlevels(group))[group, ], seq_along(group)^2), has_zero_pivots = TRUE),
    twin_units = list(units[, rep(seq_len(14 * s), each = 2)]),
    triangle = list(units + upper.tri(units) / s),
    negative_zero = list(rbind(-0, tall)),
    wide_twins = list(wide[, rep(seq_len(20 * s), each = 2)]),
    low_rank = list(tall[, 1:5] %*% random(5, 70 * s)),
    just_aliased = list(changed(tall, 7, tall[, 2] + 5e-8 * tall[, 7])),
    just_kept = list(changed(tall, 7, tall[, 2] + 2e-7 * tall[, 7]), within = 1e-6),
    coarse = list(changed(tall, 7, tall[, 2] + 0.01 * tall[, 7]), tol = 0.1),
    singular = list(changed(tall, 11, 0), tol = 0),
    units_of_any_size = list(changed(tall, 8, tall[, 3]) %*% diag(2^round(seq(-600, 600, length.out = ncol(tall))))),
    timestamps = list(cbind(1, 1.7e9 + 1e5 * tall), within = 1e-7)
)

# What rounding decides is left out: the reflectors of aliased columns, what is left of those, and the sign at a zero pivot.
results <- lapply(cases, function(case) {
    x <- case[[1]]
    tol <- if (is.null(case$tol)) 1e-7 else case$tol
    q <- qr(x, tol = tol)
    fit <- .lm.fit(x, random(nrow(x), 3), tol = tol)
    kept <- seq_len(q$rank)
    sizes <- pmax(apply(abs(x), 2, max), 1e-300)[q$pivot]
    r <- sweep(qr.R(q), 2, sizes, "/")
    stopifnot(identical(q$qr, fit$qr), identical(q$qraux, fit$qraux), identical(q$pivot, fit$pivot), q$rank == fit$rank)
    whole <- `[[<-`(q, "rank", min(dim(x)))
    stopifnot(max(abs(qr.Q(whole) %*% r - sweep(x[, q$pivot, drop = FALSE], 2, sizes, "/"))) < 1e-11)
    if (!is.null(case$has_zero_pivots))
        return(list(pivot = q$pivot, r = abs(r[kept, ]), coefficients = fit$coefficients, residuals = fit$residuals))
    list(rank = q$rank, pivot = q$pivot, r = r[kept, ], v = (q$qr * lower.tri(x))[, kept],
         qraux = (q$qraux / ifelse(seq_along(sizes) < nrow(x), 1, sizes))[if (q$rank == nrow(x)) TRUE else kept],
         coefficients = fit$coefficients * if (tol > 0) sizes else 1, residuals = fit$residuals, effects = fit$effects)
})

d <- data.frame(y = rnorm(length(group)), group, twin = group, x = rnorm(length(group)), w = runif(length(group)))
model <- lm(y ~ group + twin + x + I(2 * x), d, weights = w)
results$lm <- c(summary(model)[c("coefficients", "sigma", "r.squared", "aliased")],
                list(hat = hatvalues(model), cook = cooks.distance(model), anova = anova(model)$`Sum Sq`, coef = coef(model)))
results$balanced <- list(coef = coef(lm(y ~ group + twin + x, d)), hat = hatvalues(lm(y ~ group + twin, d)))
results$glm <- list(coef = coef(glm(y > 0 ~ x + I(2 * x) + w, binomial, d)))
results$solve <- list(x = qr.solve(tall, seq_len(nrow(tall))))

if (arguments[1] == "save") {
    saveRDS(results, arguments[2])
} else {
    expected <- readRDS(arguments[2])
    stopifnot(expected$sums$rank == ncol(tall) - 2, expected$just_aliased$rank == expected$just_kept$rank - 1)
    for (name in names(expected)) {
        within <- if (is.null(cases[[name]]$within)) 1e-10 else cases[[name]]$within
        same <- all.equal(expected[[name]], results[[name]], tolerance = within)
        if (!isTRUE(same)) stop(name, ": ", same)
    }
}
