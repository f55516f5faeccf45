"""An Android phone, driven through adb and uiautomator2."""
