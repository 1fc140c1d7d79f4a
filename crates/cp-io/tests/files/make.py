"""Writes one invented ward in each binary format.

Needs pandas, openpyxl, pyreadstat, xlwt and LibreOffice.
"""

import subprocess
from datetime import date
from pathlib import Path

import pandas as pd
import pyreadstat
import xlwt

HERE = Path(__file__).parent
SEXES = {1: "male", 2: "female"}
coded = pd.DataFrame(
    {
        "temp": [36.6, None, 39.25, 37.0],
        "sex": [1, 2, 2, 1],
        "ward": ["east", "west", "", "east"],
        "admitted": [date(2020, 2, 10), date(2020, 3, 4), date(1959, 11, 25), date(2021, 1, 2)],
    }
)
labelled = coded.assign(sex=coded["sex"].map(SEXES))

for name, zipped in [("ward.sav", False), ("ward.zsav", True)]:
    pyreadstat.write_sav(
        coded.fillna({"temp": 999}),
        HERE / name,
        compress=zipped,
        row_compress=not zipped,
        variable_value_labels={"sex": SEXES, "temp": {999: "not taken"}},
        missing_ranges={"temp": [999]},
    )
for version, long_strings in [(114, None), (118, ["ward"])]:
    coded.astype({"temp": "float32", "admitted": "datetime64[s]"}).to_stata(
        HERE / f"ward{version}.dta",
        write_index=False,
        version=version,
        convert_dates={"admitted": "td"},
        convert_strl=long_strings,
        value_labels={"sex": SEXES},
    )
pyreadstat.write_xport(labelled, HERE / "ward.xpt", file_format_version=5)
labelled.to_excel(HERE / "ward.xlsx", index=False)
subprocess.run(["soffice", "--headless", "--convert-to", "ods", "ward.xlsx"], cwd=HERE, check=True)

book = xlwt.Workbook()
sheet = book.add_sheet("ward")
for column, name in enumerate(labelled):
    sheet.write(0, column, name)
    style = xlwt.easyxf(num_format_str="dd/mm/yyyy" if name == "admitted" else "General")
    for row, value in labelled[name].dropna().items():
        sheet.write(row + 1, column, value, style)
book.save(HERE / "ward.xls")
