"""macOS, as far as we call it: one object that stands for each of pyobjc's modules, and for Carbon."""

from dataclasses import dataclass, field
from types import SimpleNamespace
from unittest.mock import Mock


@dataclass
class Event:
    kind: int
    text: str = ""
    flags: int = 0
    fields: dict = field(default_factory=dict)


class FakeMac:
    kCGEventLeftMouseDown, kCGEventRightMouseDown, kCGEventOtherMouseDown = 1, 3, 25
    kCGEventKeyDown, kCGEventKeyUp = 10, 11
    kCGEventTapDisabledByTimeout, kCGEventTapDisabledByUserInput = 0xFFFFFFFE, 0xFFFFFFFF
    kCGEventFlagMaskShift, kCGEventFlagMaskControl = 1 << 17, 1 << 18
    kCGEventFlagMaskAlternate, kCGEventFlagMaskCommand = 1 << 19, 1 << 20
    kCGKeyboardEventAutorepeat, kCGKeyboardEventKeycode, kCGEventSourceUserData = 8, 9, 42
    kCGEventSourceStatePrivate, kCGEventSourceStateHIDSystemState = -1, 1
    kCGSessionEventTap, kCGHeadInsertEventTap, kCGEventTapOptionDefault = 1, 0, 0
    kAXTrustedCheckOptionPrompt, kCFRunLoopDefaultMode = "AXTrustedCheckOptionPrompt", "kCFRunLoopDefaultMode"
    NSWorkspaceDidActivateApplicationNotification = "NSWorkspaceDidActivateApplicationNotification"
    NSWorkspaceDidWakeNotification, NSWorkspaceSessionDidBecomeActiveNotification = "wake", "session"

    def __init__(self):
        self.trusted, self.tap_allowed, self.tap_on, self.held, self.layout = True, True, True, 0, {}
        self.received, self._observers = [], {}
        self.attributes = {("app", "AXFocusedWindow"): "first", ("app", "AXFocusedUIElement"): "field"}
        self.IsSecureEventInputEnabled = Mock(return_value=False)
        app = SimpleNamespace(processIdentifier=lambda: 7, bundleIdentifier=lambda: "com.apple.TextEdit")
        spotlight = SimpleNamespace(processIdentifier=lambda: 8, bundleIdentifier=lambda: "com.apple.Spotlight")
        self.NSRunningApplication = SimpleNamespace(runningApplicationWithProcessIdentifier_={8: spotlight}.get)
        center = SimpleNamespace(addObserverForName_object_queue_usingBlock_=self._observe, removeObserver_=Mock())
        workspace = SimpleNamespace(frontmostApplication=lambda: app, notificationCenter=lambda: center)
        self.NSWorkspace = SimpleNamespace(sharedWorkspace=lambda: workspace)

    def key(self, code, down=True, flags=0, repeat=False):
        self.CGEventPost(1, Event(10 if down else 11, flags=flags, fields={9: code, 8: repeat}))

    def announce(self, name):
        self._observers[name](name)

    def activate_app(self):
        self.announce(self.NSWorkspaceDidActivateApplicationNotification)

    def _observe(self, name, sender, queue, block):
        self._observers[name] = block

    def CGEventPost(self, place, event):
        if not (self.tap_on and self._mask >> event.kind & 1) or self.callback(None, event.kind, event, None):
            self.received.append(event)

    def CGEventTapCreate(self, location, place, options, mask, callback, context):
        self._mask, self.callback = mask, callback
        return "port" if self.tap_allowed else None

    def CGEventTapEnable(self, port, on):
        self.tap_on = on

    def CGEventTapIsEnabled(self, port):
        return self.tap_on

    def CGEventCreateKeyboardEvent(self, source, code, down):
        return Event(10 if down else 11, self.layout.get(code, ""), self.held, {9: code})

    def CGEventKeyboardSetUnicodeString(self, event, units, text):
        event.text = text.encode("utf-16-le")[: 2 * units].decode("utf-16-le")

    def CGEventKeyboardGetUnicodeString(self, event, most, _length, _text):
        return len(event.text), event.text

    def CGEventSetFlags(self, event, flags):
        event.flags = flags

    def CGEventGetFlags(self, event):
        return event.flags

    def CGEventSetIntegerValueField(self, event, number, value):
        event.fields[number] = value

    def CGEventGetIntegerValueField(self, event, number):
        return event.fields.get(number, 0)

    def CGEventSourceFlagsState(self, state):
        return self.held

    def AXIsProcessTrustedWithOptions(self, options):
        return self.trusted

    def AXUIElementCreateSystemWide(self):
        return "system"

    def AXUIElementGetPid(self, element, _process):
        return 0, {"spotlight": 8}[element]

    def AXUIElementCreateApplication(self, process):
        return "app"

    def AXUIElementCopyAttributeValue(self, element, name, _value):
        value = self.attributes.get((element, name))
        return (0 if value else -25212), value

    def CFHash(self, value):
        return hash(value)

    def _nothing(self, *_):
        return None

    AXUIElementSetMessagingTimeout = CGEventSourceCreate = _nothing
    CFMachPortCreateRunLoopSource = CFMachPortInvalidate = _nothing
    CFRunLoopAddSource = CFRunLoopGetCurrent = CFRunLoopRun = _nothing
