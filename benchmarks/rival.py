"""What people write instead: `rival.py TABLE` fits scikit-learn's tree; a second file gets the output."""

import sys

import pandas
from sklearn.tree import DecisionTreeClassifier, export_text

table = pandas.read_csv(sys.argv[1])
if "Seen" in table:
    table["Seen"] = pandas.to_datetime(table["Seen"], dayfirst="/" in table["Seen"][0]).astype("int64")
attributes = pandas.get_dummies(table.iloc[:, :-1])
output = sys.argv[2] if sys.argv[2:] else ""
tree = DecisionTreeClassifier(max_depth=3 if output.endswith(".xlsx") else None).fit(attributes, table.iloc[:, -1])
if output.endswith(".xlsx"):
    with pandas.ExcelWriter(output, engine="openpyxl") as writer:
        table.to_excel(writer, sheet_name="Data", index=False)
        lines = export_text(tree, feature_names=list(attributes.columns)).splitlines()
        pandas.DataFrame({"tree": lines}).to_excel(writer, sheet_name="Tree", index=False)
elif output:
    new = pandas.read_csv(sys.argv[1])
    new.assign(Predicted=tree.predict(pandas.get_dummies(new.iloc[:, :-1]))).to_csv(output, index=False)
