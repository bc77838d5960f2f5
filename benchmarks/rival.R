# What an R user would run for a full tree: rival.R TABLE.csv FOLDS
library(rpart)
given <- commandArgs(TRUE)
table <- read.csv(given[1], stringsAsFactors = TRUE)
control <- rpart.control(
  cp = -1, minsplit = 2, minbucket = 1, xval = as.integer(given[2]), maxcompete = 0, maxsurrogate = 0
)
cat(nrow(rpart(outcome ~ ., table, method = "class", control = control)$frame), "nodes\n")
