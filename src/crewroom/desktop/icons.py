"""The app's icon, with a mark for what waits."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QImage, QPainter, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer

LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" aria-hidden="true"><path fill="#0b7570" '
    'd="M10 2h12a9 9 0 0 1 9 9v8a9 9 0 0 1-9 9H10.5l-6.9 3.2A1.8 1.8 0 0 1 1 29.6V11a9 9 0 0 1 9-9Z"/>'
    '<circle cx="10.7" cy="15" r="4.2" fill="#fff"/>'
    '<rect x="17.4" y="11" width="8" height="8" rx="2.2" fill="#ffc15e"/></svg>'
)
_SIGNAL = QColor("#e8491d")
_GRID = 32


def icon(urgent: int = 0, *, unread: bool = False) -> QIcon:
    made = QIcon()
    for size in (16, 22, 24, 32, 48, 64, 128):
        made.addPixmap(QPixmap.fromImage(picture(size, urgent, unread=unread)))
    return made


def picture(size: int, urgent: int = 0, *, unread: bool = False) -> QImage:
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(size / _GRID, size / _GRID)
        QSvgRenderer(LOGO.encode()).render(painter, QRectF(0, 0, _GRID, _GRID))
        if urgent or unread:
            _mark(painter, urgent)
    return image


def _mark(painter: QPainter, urgent: int) -> None:
    width = 20 if urgent else 11
    spot = QRectF(_GRID - width - 0.5, 0.5, width, width)
    painter.setPen(QPen(Qt.GlobalColor.white, 1.2))
    painter.setBrush(_SIGNAL)
    painter.drawEllipse(spot)
    if urgent:
        font = QFont()
        font.setBold(True)
        font.setPixelSize(15 if urgent < 10 else 11)
        painter.setFont(font)
        painter.drawText(spot, Qt.AlignmentFlag.AlignCenter, str(urgent) if urgent < 10 else "9+")
