"""Failures that the user can act on. Each message is one line that names the cause."""


class AsmeantError(Exception):
    pass


class SettingsError(AsmeantError):
    pass


class InputError(AsmeantError):
    """A file or text that we were given cannot be used."""


class MicrophoneError(AsmeantError):
    pass


class ModelError(AsmeantError):
    """A model cannot be fetched, loaded or run."""


class CrashError(ModelError):
    """A model killed the process that it ran in, or hung."""


class ServerError(AsmeantError):
    """A transcription or chat server gave no usable answer."""


class DesktopError(AsmeantError):
    pass


class StoreError(AsmeantError):
    pass


class NotRunningError(AsmeantError):
    pass
