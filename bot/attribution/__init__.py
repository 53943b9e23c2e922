"""What each feature did to the score: SHAP, LIME and whether they agree."""
