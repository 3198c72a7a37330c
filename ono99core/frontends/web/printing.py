"""A dialog that shows the page of `ono99 print`, to print or to download."""

from nicegui import html, ui

from .frame import button, sheet

_PRINT = "() => document.querySelector('iframe.paper').contentWindow.print()"


class PrintPreview:
    def __init__(self) -> None:
        self._page = self._file_name = ""
        with sheet("Cards and rulebook", "printing") as self._dialog:
            with html.div().classes("buttons"):
                button("Print these", "print", "primary").on("click", js_handler=_PRINT)
                button("Download the page", "download", on_click=self._download)
            # The page runs no script. These two let this one ask it to print.
            self._frame = ui.element("iframe").classes("paper")
            self._frame.props('sandbox="allow-same-origin allow-modals" title="The page to print"')

    def open(self, page: str, file_name: str) -> None:
        self._page, self._file_name = page, file_name
        self._frame.props["srcdoc"] = page
        self._dialog.open()

    def _download(self) -> None:
        ui.download.content(self._page, self._file_name)
