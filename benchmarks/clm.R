# Print, as JSON, what R's `ordinal` and `sandwich` packages answer for a CSV file.
# Usage: Rscript clm.R FILE REQUEST. The request is JSON, with the names that `ordframe.read` and
# `ordframe.regress` take. "tests": false skips the tests of proportional odds.
suppressMessages(library(ordinal))

words <- commandArgs(trailingOnly = TRUE)
request <- jsonlite::fromJSON(words[2])
rows <- read.csv(words[1], na.strings = "")
columns <- setdiff(names(rows), unlist(request[c("target", "ignore", "group", "counts", "weights")]))
rows <- rows[complete.cases(rows[c(request$target, columns)]), ]
for (name in columns) {
  if (is.character(rows[[name]]) || name %in% request$nominal) {
    rows[[name]] <- factor(rows[[name]], sort(unique(rows[[name]]), method = "radix"))
  }
}
for (name in names(request$reference)) {
  rows[[name]] <- relevel(rows[[name]], request$reference[[name]])
}
rows$.class <- factor(rows[[request$target]], request$order, ordered = TRUE)
rows$.weight <- 1
if (!is.null(request$counts)) rows$.weight <- rows[[request$counts]]
if (!is.null(request$weights)) rows$.weight <- rows[[request$weights]] / mean(rows[[request$weights]])
units <- if (!is.null(request$group)) rows[[request$group]] else if (!is.null(request$weights)) seq_len(nrow(rows))

common <- setdiff(columns, request$relax)
arguments <- list(reformulate(common, ".class"), data = quote(rows), weights = quote(.weight), link = request$link)
if (!is.null(request$relax)) arguments$nominal <- reformulate(request$relax)
seconds <- system.time(fit <- do.call("clm", arguments))[["elapsed"]]
covariance <- if (is.null(units)) vcov(fit) else sandwich::vcovCL(fit, cluster = units, type = "HC0")

# The generalised score test, from numerical derivatives of each row's log-likelihood.
score_test <- function(column) {
  X <- model.matrix(reformulate(columns), rows)[, -1]
  Z <- model.matrix(reformulate(column), rows)[, -1, drop = FALSE]
  cdf <- make.link(request$link)$linkinv
  n_cuts <- length(fit$alpha)
  extra <- length(coef(fit)) + seq_len(ncol(Z) * (n_cuts - 1))
  by_row <- function(theta) {
    margins <- outer(-drop(X %*% theta[n_cuts + seq_len(ncol(X))]), theta[1:n_cuts], "+") +
      cbind(0, Z %*% matrix(theta[extra], ncol(Z)))
    at_most <- cbind(0, cdf(margins), 1)
    own <- cbind(seq_len(nrow(X)), as.integer(rows$.class))
    rows$.weight * log(at_most[, -1][own] - at_most[own])
  }
  theta <- c(coef(fit), rep(0, length(extra)))
  gradient <- function(theta) colSums(numDeriv::jacobian(by_row, theta, method.args = list(r = 2, eps = 1e-3, d = 1e-3)))
  hessian <- numDeriv::jacobian(gradient, theta, method.args = list(r = 2, eps = 1e-3, d = 1e-3))
  pulls <- (rowsum(numDeriv::jacobian(by_row, theta), units) %*% solve(hessian))[, extra, drop = FALSE]
  statistic <- drop(colSums(pulls) %*% solve(crossprod(pulls), colSums(pulls)))
  c(statistic, length(extra), pchisq(statistic, length(extra), lower.tail = FALSE))
}

test_seconds <- system.time(
  tests <- if (isFALSE(request$tests)) NULL
  else if (is.null(units)) as.matrix(nominal_test(fit)[-1, c("LRT", "Df", "Pr(>Chi)")])
  else t(sapply(columns, score_test))
)[["elapsed"]]

estimates <- na.omit(coef(fit))
answer <- list(
  estimates = as.list(estimates),
  errors = as.list(sqrt(diag(covariance))),
  log_likelihood = fit$logLik,
  aic = AIC(fit),
  tests = unname(tests),
  seconds = seconds,
  test_seconds = test_seconds
)
cat(jsonlite::toJSON(answer, auto_unbox = TRUE, digits = I(9), na = "null", null = "null"))
