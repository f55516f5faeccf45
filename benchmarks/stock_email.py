"""The interview email as a hand-written script on the stock uiautomator2 client, for `benchmarks.speed`."""

import uiautomator2

phone = uiautomator2.connect()
phone.app_start("org.skillkit.demo.files")
phone(text="Kevin_CV.pdf").click()
address = phone(textStartsWith="Email: ").get_text().removeprefix("Email: ")
phone.app_start("org.skillkit.demo.mail")
phone(description="Compose").click()
phone(resourceId="org.skillkit.demo.mail:id/to").set_text(address)
phone(resourceId="org.skillkit.demo.mail:id/subject").set_text("Interview invitation")
phone(resourceId="org.skillkit.demo.mail:id/body").set_text("Dear Kevin, we would like to invite you.")
phone(description="Send").click()
