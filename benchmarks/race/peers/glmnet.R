# The R side of the glmnet adapter.
suppressMessages(library(glmnet))

# Returns the call to time, as a function of the tolerance.
prepare <- function(x, y, lambda, alpha, intercept, standardize, folds, threads) {
  y <- factor(y)
  family <- if (nlevels(y) == 2) "binomial" else "multinomial"
  fit <- glmnet
  if (length(folds) > 0) {
    doMC::registerDoMC(threads)
    fit <- function(...) cv.glmnet(..., foldid = folds, parallel = TRUE)
  }
  function(tolerance) {
    fit(x, y, family = family, lambda = lambda, alpha = alpha, intercept = intercept, standardize = standardize,
        control = list(thresh = tolerance, maxit = 1e8))
  }
}

# Intercept and weights, by output, by point.
coefficient_array <- function(fit) {
  by_output <- coef(if (inherits(fit, "cv.glmnet")) fit$glmnet.fit else fit)
  if (!is.list(by_output)) by_output <- list(by_output)
  aperm(simplify2array(lapply(by_output, as.matrix), except = NULL), c(1, 3, 2))
}

held_out_losses <- function(fit) as.numeric(fit$cvm) / 2
