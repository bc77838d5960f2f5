"""What people write instead: `rival.py TABLE [WORKBOOK]` fits scikit-learn's tree, and saves it if asked."""

import sys

import pandas
from sklearn.tree import DecisionTreeClassifier, export_text

table = pandas.read_csv(sys.argv[1])
attributes = pandas.get_dummies(table.iloc[:, :-1])
tree = DecisionTreeClassifier(max_depth=3 if sys.argv[2:] else None).fit(attributes, table.iloc[:, -1])
for path in sys.argv[2:]:
    with pandas.ExcelWriter(path, engine="openpyxl") as writer:
        table.to_excel(writer, sheet_name="Data", index=False)
        lines = export_text(tree, feature_names=list(attributes.columns)).splitlines()
        pandas.DataFrame({"tree": lines}).to_excel(writer, sheet_name="Tree", index=False)
