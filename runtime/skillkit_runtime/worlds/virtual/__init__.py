"""The virtual phone: any Device behind the adb and uiautomator2 protocols."""
