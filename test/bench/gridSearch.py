"""LIBSVM's usual 110-point grid through GridSearchCV, on the rows and folds that tuning.ts hands over."""

import json
import sys
import time

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

given = json.load(sys.stdin)
features, labels, folds = (np.array(given[key]) for key in ("features", "labels", "folds"))
split = PredefinedSplit(folds)
scaler = ColumnTransformer([("numbers", StandardScaler(), slice(given["numeric"]))], remainder="passthrough")


def pipeline(**settings):
    return Pipeline([("scale", scaler), ("svm", SVC(**settings))])


def accuracy(**settings):
    return float(np.mean(cross_val_predict(pipeline(**settings), features, labels, cv=split) == labels))


grid = {"svm__C": 2.0 ** np.arange(-5, 16, 2), "svm__gamma": 2.0 ** np.arange(-15, 4, 2)}
start = time.perf_counter()
best = GridSearchCV(pipeline(), grid, cv=split, n_jobs=given["cores"]).fit(features, labels).best_params_
seconds = time.perf_counter() - start
best = {"C": best["svm__C"], "gamma": best["svm__gamma"]}
json.dump({"seconds": seconds, "best": best, "bestAccuracy": accuracy(**best), "ourAccuracy": accuracy(**given["ours"])}, sys.stdout)
