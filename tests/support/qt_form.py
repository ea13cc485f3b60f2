"""A Qt program for agents to use. Save writes `saved.json` in the folder that it is given."""

import json
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication, QCheckBox, QFormLayout, QLineEdit, QPushButton, QWidget

program, window = QApplication([]), QWidget(windowTitle="Qt form")
name, gift, save = QLineEdit(), QCheckBox("Gift wrap"), QPushButton("Save")
form = QFormLayout(window)
form.addRow("Password", QLineEdit("hunter2-secret", echoMode=QLineEdit.EchoMode.Password))
form.addRow("Name", name)
form.addRow(gift)
form.addRow(save)
saved = Path(sys.argv[1], "saved.json")
save.clicked.connect(lambda: saved.write_text(json.dumps({"name": name.text(), "gift": gift.isChecked()})))
window.show()
program.exec()
