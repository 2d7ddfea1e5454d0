# glmnet's fits to the table that make_values.py sends: one line for each, a name and then numbers.
suppressMessages(library(glmnet))
glmnet.control(fdev = 0, devmax = 1)
table <- as.matrix(read.table(file("stdin")))
weights <- table[, 3]
x <- table[, 5:10]
show <- function(name, ...) cat(name, sprintf("%.15g", c(...)), "\n")

# glmnet rescales the factors to a mean of 1, which these have.
path <- glmnet(x, table[, 1], "binomial", weights = weights, offset = table[, 4], nlambda = 10, lambda.min.ratio = 0.01,
               penalty.factor = c(0, 2, 1, 1, 1, 1), lower.limits = -0.3, thresh = 1e-20)
show("glmnet_strengths", path$lambda)
show("glmnet_fifth", path$beta[, 5], path$a0[5])

softmax <- glmnet(table[, 11:16], table[, 2], "multinomial", alpha = 0.5, lambda = 0.05, thresh = 1e-20)
show("glmnet_softmax", sapply(softmax$beta, as.vector), softmax$a0)

cv <- cv.glmnet(x, table[, 1], family = "binomial", weights = weights, foldid = 0:199 %% 5 + 1, lambda = 0.2 / 2^(0:7),
                thresh = 1e-20)
show("glmnet_cv_losses", cv$cvm / 2)
show("glmnet_cv_errors", cv$cvsd / 2)
show("glmnet_cv_choices", cv$lambda.min, cv$lambda.1se)
