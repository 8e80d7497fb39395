"""The role that each column name assigns."""

import numpy as np
import pytest

from evalkit.io.roles import find_names, match_role
from tests.io.helpers import BINARY, TEXT, assert_same_outputs, create_features, read_table

NAMES_BY_ROLE = {
    "actual": (
        "actual,Actual_Churn,TrueLabel,ground truth,GroundTruth,y_test,y_true,label_true,gold_label,OBS,"
        "Reference,label,target,class,y,label_id,test_label,true_class_id"
    ),
    "predicted": (
        "pred,y_pred,model_prediction,predicted_class_id,PredictedLabel,label_pred,.pred_class,y_hat,"
        "yhat,response,y_test_pred,Predicted_Churn,prediction_label"
    ),
    "score": (
        "score,model_score,test_score,user_score,risk_score,y_score,pred_prob,refund_prob,P(spam),p1,"
        "logit,predicted_probability,prediction_score,confidence"
    ),
    "id": "id,sample_no,sample_id,test_id,PassengerId,.row,rowIndex,"
    "row_ids,case,image_id,filename,obs_id,prediction_id,uuid",
    "weight": "case_weight,sample_weight,SampleWeights,weight",
    "count": "n,count,Freq,n_cases,value",
    "model": "model,model_name,model_type,base_model,Classifier,wflow_id,.config",
    "split": "split,Data Split,subset,is_train,dataset",
    "repeat": "repeat,seed,random_seed,run_id",
    "fold": "fold,cv_fold,Resample,iteration",
    "group": "patient,patient_id,PatientID,user,group",
    "subgroup": "subgroup",
    None: (
        "n_pred,n_true,pred_count,word_count,user_age,p_value,class_weight,pred_correct,prediction_time,"
        "payment_method,birth_weight,model_year,test,text,age"
    ),
}


@pytest.mark.parametrize(
    ("name", "role"), [(name, role) for role, names in NAMES_BY_ROLE.items() for name in names.split(",")]
)
def test_name_assigns_role(name, role):
    assert match_role(name).role == role


@pytest.mark.parametrize("role", ["actual", "predicted"])
def test_every_label_name_is_read(role):
    for name in NAMES_BY_ROLE[role].split(","):
        frame = TEXT.rename(columns={role: name}).iloc[:, ::-1]
        if name == "response":  # beside scores, it needs an option
            assert_same_outputs(read_table(frame.drop(columns="score")), TEXT, scores=False)
        else:
            assert_same_outputs(read_table(frame), TEXT)


@pytest.mark.parametrize("name", NAMES_BY_ROLE["score"].split(","))
def test_every_score_name_is_read(name):
    assert_same_outputs(read_table(TEXT.rename(columns={"score": name})), TEXT)


@pytest.mark.parametrize("name", [*NAMES_BY_ROLE[None].split(","), "test_score", "user_score", "test_id", "obs_id"])
@pytest.mark.parametrize("actual_name", ["actual", "label"])
def test_similar_name_does_not_displace_recognized_name(name, actual_name):
    values = np.arange(300) if name.endswith("_id") else create_features().age % 4
    result = read_table(BINARY.rename(columns={"actual": actual_name}).assign(**{name: values}))
    assert_same_outputs(result, BINARY)
    assert result.report_options == {}


def test_option_prefers_exact_name():
    names = ["Tree", "tree", "k-NN", "a,b"]
    assert [find_names(names, name) for name in ("tree", "knn", "a,b", "Tree, knn", "tree,svm")] == [
        [1],
        [2],
        [3],
        [0, 2],
        [],
    ]
