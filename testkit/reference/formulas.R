# Writes formulas.json. Run it in this folder: Rscript formulas.R
suppressMessages(library(rms))
d <- read.csv("data/cohort.csv", stringsAsFactors = TRUE)
d$patient <- (d$id - 1) %/% 3
d$stage2 <- relevel(d$stage, "II")
dd <- datadist(d)
options(datadist = "dd")
fit <- function(formula, ...) lrm(formula, d, x = TRUE, y = TRUE, eps = 1e-12, gradtol = 1e-9, ...)

# lrm leaves an offset out of its linear predictors, and glm does not.
estimates <- function(f, offset = 0) list(
  terms = names(coef(f)), coef = unname(coef(f)), se = unname(sqrt(diag(vcov(f)))),
  risks = unname(plogis(f$linear.predictors + offset))
)
tests <- function(f, test) {
  a <- anova(f, test = test)
  list(rows = trimws(rownames(a)), chi_square = unname(a[, 1]), df = unname(a[, 2]), p = unname(a[, 3]))
}
odds_ratios <- function(s) {
  ratios <- s[s[, "Type"] == 2, c("Effect", "Lower 0.95", "Upper 0.95"), drop = FALSE]
  list(rows = rownames(s)[s[, "Type"] == 1], ratios = unname(ratios))
}
band <- function(p) unname(as.matrix(p[, c("yhat", "lower", "upper")]))
points <- function(n) {
  axes <- n[!names(n) %in% c("total.points", "lp")]
  info <- attr(n, "info")
  named <- function(axis) as.list(setNames(axis$points, axis[[1]]))
  list(points = lapply(axes, named), base = unname(info$Intercept), scale = info$sc)
}
shrunk <- function(f) {
  factor <- unname(1 - f$stats["d.f."] / f$stats["Model L.R."])
  slopes <- factor * coef(f)[-1]
  level <- glm(d$y ~ offset(f$x %*% slopes), binomial, control = glm.control(epsilon = 1e-14))
  list(factor = factor, coef = unname(c(coef(level), slopes)))
}

main <- y ~ rcs(age, 4) * sex + log(crp) + stage + rcs(albumin, 3) + smoker
# The values of each axis of our nomogram.
axes <- list(
  age = c(30, 40, 45, 50, 55, seq(60, 100, 10)), albumin = seq(26, 50, 2),
  crp = c(1, 1.5, 2, 3, 4, 6, 10, 15, 20, 30, seq(40, 160, 20))
)
calls <- alist(
  splines = estimates(fit(main)),
  likelihood_ratio = tests(fit(main), "LR"),
  wald = tests(fit(main), "Chisq"),
  contrasts = odds_ratios(summary(fit(main), age = c(50, 70), crp = c(5, 20), albumin = c(35, 42),
                                  stage = "I", sex = "F", smoker = c(0, 1))),
  quartiles = odds_ratios(summary(fit(y ~ rcs(age, 4) + nodes + smoker))),
  effect = band(Predict(fit(main), age = seq(30, 95, length.out = 41), sex, crp = 10, albumin = 40, stage = "I", smoker = 0)),
  nomogram = points(do.call(nomogram, c(list(fit(main)), axes))),
  given_knots = estimates(fit(y ~ rcs(age, c(45, 60, 75)) + pol(bmi, 2) + stage2 + offset(wbc / 10)), d$wbc / 10),
  restricted = estimates(fit(y ~ rcs(age, 3) + rcs(egfr) + rcs(age, 3) %ia% rcs(egfr))),
  product_of_splines = tests(fit(y ~ rcs(age, 3) * rcs(bmi, 3) + stage * sex), "LR"),
  ridge = estimates(fit(main, penalty = 4)),
  shrinkage = shrunk(fit(main)),
  robust = c(estimates(robcov(fit(main), d$patient))["se"], tests(robcov(fit(main), d$patient), "Chisq"))
)
case <- function(call) list(
  language = "R", package = "rms", version = format(packageVersion("rms")),
  call = paste(trimws(deparse(call)), collapse = " "), expected = eval(call)
)
jsonlite::write_json(list(topic = "formulas", script = "formulas.R", cases = lapply(calls, case)),
                     "formulas.json", auto_unbox = TRUE, digits = NA, pretty = TRUE)
