# Writes decisions.json. Run it in this folder: Rscript decisions.R
suppressMessages(library(pROC))
s <- read.csv("data/scores.csv")
d <- read.csv("data/cohort.csv")
exact <- glm.control(epsilon = 1e-13, maxit = 100)
fit <- function(formula, data, weight = NULL) {
  environment(formula) <- environment()
  glm(formula, quasibinomial, data, weights = weight, control = exact)
}
net_benefit <- function(y, p, t, w = rep(1, length(y))) {
  sapply(t, function(t) weighted.mean((p >= t) * (y - (1 - y) * t / (1 - t)), w))
}
area <- function(y, p) roc(y, p, direction = "<", levels = 0:1)

# The rows as a case-control sample from a population with a prevalence of 5%.
case_control <- function() {
  y <- s$y
  w <- ifelse(y == 1, 0.05 / mean(y), 0.95 / mean(1 - y))
  shift <- qlogis(0.05) - qlogis(mean(y))
  p <- plogis(qlogis(s$p_a) + shift)
  average <- function(x) weighted.mean(x, w)
  call <- p >= 0.06
  tp <- average(call * y); fp <- average(call * (1 - y))
  fn <- average((!call) * y); tn <- average((!call) * (1 - y))
  chance <- (tp + fp) * (tp + fn) + (tn + fn) * (tn + fp)
  f1_at <- function(t) 2 * average((p >= t) * y) / (average(y) + average(p >= t))
  rows <- data.frame(y, l = qlogis(p))
  line <- coef(fit(y ~ l, rows, w))
  smooth <- lowess(s$p_a, y, iter = 0)
  observed <- pmin(pmax(approx(smooth, xout = s$p_a, ties = mean)$y, 0), 1)
  gap <- abs(plogis(qlogis(observed) + shift) - p)
  gap_at <- function(q) sort(gap)[which(cumsum(w[order(gap)]) >= q * sum(w))[1]]
  fifth <- cut(s$p_a, quantile(s$p_a, 0:5 / 5), include.lowest = TRUE)
  list(
    metrics = list(
      auc = as.numeric(auc(area(y, p))),
      average_precision = mean(sapply(p[y == 1], function(t) weighted.mean(y[p >= t], w[p >= t]))),
      brier = average((y - p)^2),
      scaled_brier = 1 - average((y - p)^2) / (0.05 * 0.95),
      log_loss = -average(dbinom(y, 1, p, log = TRUE)),
      calibration_intercept = coef(fit(y ~ offset(l), rows, w))[[1]],
      calibration_slope = line[[2]],
      observed_expected = 0.05 / average(p),
      ece = sum(abs(tapply(w * (y - p), cut(p, 0:10 / 10), sum)), na.rm = TRUE) / sum(w),
      accuracy = tp + tn, sensitivity = tp / (tp + fn), specificity = tn / (tn + fp),
      ppv = tp / (tp + fp), npv = tn / (tn + fn), f1 = f1_at(0.06),
      mcc = cov.wt(cbind(call, y), w, cor = TRUE)$cor[1, 2],
      kappa = (tp + tn - chance) / (1 - chance)
    ),
    joint_intercept = line[[1]],
    best_f1 = p[which.max(sapply(p, f1_at))],
    distances = c(average(gap), gap_at(0.5), gap_at(0.9), max(gap)),
    fifths = unname(c(tapply(w * y, fifth, sum) / tapply(w, fifth, sum))),
    net_benefit = net_benefit(y, p, c(0.02, 0.05, 0.1), w)
  )
}

# A model, as a column of risks, with markers. Predictions are out of the file's folds.
out_of_fold <- function(formula, rows) {
  p <- numeric(nrow(rows))
  for (k in unique(d$fold)) {
    p[d$fold == k] <- predict(fit(formula, rows[d$fold != k, ]), rows[d$fold == k, ], "response")
  }
  p
}
fold_auc <- function(p) mean(sapply(split(seq_along(p), d$fold), function(i) auc(area(d$y[i], p[i]))))
gain <- function(new, old) list(
  auc = fold_auc(new) - fold_auc(old),
  brier = mean((d$y - new)^2) - mean((d$y - old)^2),
  log_loss = mean(dbinom(d$y, 1, old, log = TRUE) - dbinom(d$y, 1, new, log = TRUE)),
  net_benefit = net_benefit(d$y, new, 2:4 / 10) - net_benefit(d$y, old, 2:4 / 10)
)
ratio_test <- function(small, large, rows) {
  test <- anova(glm(small, binomial, rows, control = exact),
                glm(large, binomial, rows, control = exact), test = "LRT")
  c(test$Deviance[2], test$Df[2], test$`Pr(>Chi)`[2])
}
rows <- transform(d, l = -4 + 0.05 * age)
marker <- function(formula) {
  model <- glm(formula, binomial, rows, control = exact)
  c(list(test = ratio_test(y ~ l, formula, rows), coefficients = unname(coef(model)),
         upper = unname(confint.default(model)[-(1:2), 2])),
    gain(out_of_fold(formula, rows), out_of_fold(y ~ l, rows)))
}
# Every other patient has three copies of their row: Rao and Scott's first-order correction.
repeated <- function() {
  copies <- rows[rep(seq_len(nrow(rows)), rep_len(c(1, 3), nrow(rows))), ]
  model <- glm(y ~ l + stage, binomial, copies, control = exact)
  robust <- sandwich::vcovCL(model, copies$id, type = "HC0", cadjust = FALSE)[3:5, 3:5]
  effect <- mean(diag(solve(vcov(model)[3:5, 3:5], robust)))
  statistic <- ratio_test(y ~ l, y ~ l + stage, copies)[1] / effect
  list(test = c(statistic, 3, pchisq(statistic, 3, lower.tail = FALSE)),
       coefficients = unname(coef(model)),
       upper = unname(coef(model)[3:5] + qnorm(0.975) * sqrt(diag(robust))))
}
update <- function(formula) c(
  list(coefficients = unname(coef(fit(formula, rows)))),
  gain(out_of_fold(formula, rows), plogis(rows$l))
)

paired <- roc.test(area(s$y, s$p_a), area(s$y, s$p_b), method = "delong")
set.seed(1)
resampled <- replicate(20000, {
  i <- sample(nrow(s), replace = TRUE)
  net_benefit(s$y[i], s$p_a[i], 0.3) - net_benefit(s$y[i], s$p_b[i], 0.3)
})

case <- function(package, call, expected) list(
  language = "R", package = package, version = as.character(packageVersion(package)),
  call = call, expected = expected
)
cases <- list(
  case_control = case("stats", "case_control()", case_control()),
  crp = case("stats", "marker(y ~ l + crp)", marker(y ~ l + crp)),
  stage = case("stats", "marker(y ~ l + stage)", marker(y ~ l + stage)),
  repeated = case("sandwich", "repeated()", repeated()),
  intercept = case("stats", "update(y ~ offset(l))", update(y ~ offset(l))),
  slope = case("stats", "update(y ~ l)", update(y ~ l)),
  nested = case("stats", "ratio_test(y ~ age + albumin, y ~ age + albumin + crp + stage, d)",
                ratio_test(y ~ age + albumin, y ~ age + albumin + crp + stage, d)),
  paired = case("pROC", "roc.test(p_a, p_b); percentiles of 20,000 resamples at 0.3", list(
    auc = unname(-diff(paired$estimate)), auc_limits = c(paired$conf.int), p = paired$p.value,
    net_benefit = net_benefit(s$y, s$p_a, 0.3) - net_benefit(s$y, s$p_b, 0.3),
    net_benefit_limits = unname(quantile(resampled, c(0.025, 0.975)))
  ))
)
jsonlite::write_json(list(topic = "decisions", script = "decisions.R", cases = cases),
                     "decisions.json", auto_unbox = TRUE, digits = NA, pretty = TRUE)
