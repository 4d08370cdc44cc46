"""Turn what a user hands to an estimator into the plain arrays that learners compute on."""
