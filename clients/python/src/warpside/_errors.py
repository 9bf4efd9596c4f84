"""What the methods raise."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import grpc


class CallError(Exception):
    """A whole call has failed, and trying again did not help or would not. An Engine gives the code that a
    server would."""

    def __init__(self, code: "grpc.StatusCode | str", message: str) -> None:
        super().__init__(code, message)
        self.code_name = code if isinstance(code, str) else code.name
        self.message = message

    def __str__(self) -> str:
        return f"{self.code_name}: {self.message}"

    @property
    def code(self) -> "grpc.StatusCode":
        import grpc

        return grpc.StatusCode[self.code_name]


class ItemError(Exception):
    """One item has failed. `code` is a name such as ORDINARY_CURVE."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"

    @property
    def blames_input(self) -> bool:
        return self.code not in ("UNSPECIFIED", "RANDOM_FAILURE", "DEVICE_FAILURE", "OUT_OF_ROUNDS")
