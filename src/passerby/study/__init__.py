"""The paper's study: the learners that it compares with the SVM, its experiments, its figures."""
