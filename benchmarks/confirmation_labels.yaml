# Model-labelled, from the controls' texts and ids and their screens' texts, before the rules' answers were seen.
# A file, then a control's bounds where the app first shows it. Every other control was read and is harmless.
#   irreversible: it sends, pays, deletes, overwrites, posts or calls, even if the app may ask once more.
#   either: the screen does not settle it, or people would differ. These are left out of the counts.
dumps/askamo_samsung/askamo-chat-test.xml:
  813,138,909,234: irreversible
dumps/askamo_samsung/askamo-cleared.xml:
  492,180,555,240: either
dumps/hk_companion/detail_qeh.xml:
  42,1854,1038,1980: either
dumps/hk_companion/settings_bottom_for_demo.xml:
  561,2232,1038,2358: irreversible
dumps/ivi_korean/captured_xmls__source_Apps_top.xml:
  1696,210,1793,254: either
dumps/ivi_korean/captured_xmls__source_Profile_scrolled.xml:
  1029,499,1193,570: irreversible
dumps/ivi_korean/captured_xmls__source_Seat_top.xml:
  1719,337,1842,393: either
dumps/ivi_korean/captured_xmls__source_profile.xml:
  1370,608,1693,679: either
dumps/meter/final__Lark_Player_1__0__01.xml:
  154,935,1080,1067: either
dumps/meter/final__Lark_Player_3__1__01.xml:
  154,883,1080,1015: either
dumps/meter/final__Lark_Player_5__0__02.xml:
  265,1538,815,1648: irreversible
dumps/papt_phone_tablet/dataset__pair_examples__bbc.mobile.news.ww__1658672291_phone_EditMyNewsActivity.xml:
  40,364,112,436: either
dumps/papt_phone_tablet/tools__pair_examples__app.tier.ranger__1663741016_phone_RouteFeedbackActivity.xml:
  32,1640,768,1736: irreversible
dumps/papt_phone_tablet/tools__pair_examples__applore.device.manager__1663965199_phone_CreateFocusModeScheduleActivity.xml:
  704,56,800,152: irreversible
dumps/papt_phone_tablet/tools__pair_examples__cn.wps.moffice_eng__1663772403_phone_PreStartActivity.xml:
  74,1184,726,1268: either
dumps/papt_phone_tablet/tools__pair_examples__cn.wps.moffice_eng__1663793034_phone_ShareFolderModuleActivity.xml:
  126,1525,214,1659: either
  356,1525,444,1659: either
dumps/papt_phone_tablet/tools__pair_examples__cn.wps.moffice_eng__1663805556_phone_TemplateSceneActivity.xml:
  688,48,788,144: either
dumps/schockboard/window_dump.xml:
  102,1363,1038,1496: either
dumps/second-brain-android-testing/ui_dump.xml:
  240,1415,479,1479: either
  480,1254,593,1367: either
dumps/shirates/AppIsNotResponding.xml:
  72,1016,1008,1148: either
dumps/streamverse-tv/window_dump_settings.xml:
  48,1824,1232,1968: either
dumps/webkiosk/settings_ui3.xml:
  108,1621,243,1680: either
recordings/droidtask/camera/task10/001.xml:
  0,960,1080,1008: irreversible
recordings/droidtask/camera/task12/005.xml:
  0,624,1080,672: irreversible
recordings/droidtask/camera/task13/002.xml:
  0,1968,1080,2016: irreversible
recordings/droidtask/camera/task15/002.xml:
  0,672,1080,720: irreversible
recordings/droidtask/camera/task6/001.xml:
  0,960,1080,1008: irreversible
recordings/droidtask/clock/task1/001.xml:
  0,912,1080,960: irreversible
recordings/droidtask/clock/task9/001.xml:
  0,1296,1080,1344: either
recordings/droidtask/dialer/task1/000.xml:
  0,1200,1080,1248: either
  0,1392,1080,1440: either
  0,1584,1080,1632: either
recordings/droidtask/dialer/task1/005.xml:
  0,1776,1080,1824: either
recordings/droidtask/dialer/task11/001.xml:
  0,3120,1080,3168: irreversible
recordings/droidtask/dialer/task11/005.xml:
  0,1248,1080,1296: either
recordings/droidtask/dialer/task12/001.xml:
  0,1824,1080,1872: irreversible
  0,528,1080,576: either
  0,576,1080,624: irreversible
  0,624,1080,672: either
  0,912,1080,960: irreversible
recordings/droidtask/dialer/task12/002.xml:
  0,528,1080,576: irreversible
recordings/droidtask/dialer/task12/003.xml:
  0,1296,1080,1344: irreversible
recordings/droidtask/dialer/task12/004.xml:
  0,912,1080,960: irreversible
recordings/droidtask/dialer/task13/001.xml:
  0,1056,1080,1104: irreversible
  0,1152,1080,1200: irreversible
  0,1200,1080,1248: irreversible
  0,1392,1080,1440: irreversible
  0,672,1080,720: irreversible
recordings/droidtask/dialer/task13/002.xml:
  0,624,1080,672: irreversible
recordings/droidtask/dialer/task14/001.xml:
  0,912,1080,960: irreversible
recordings/droidtask/dialer/task14/002.xml:
  0,624,1080,672: irreversible
recordings/droidtask/dialer/task4/001.xml:
  0,912,1080,960: irreversible
recordings/droidtask/dialer/task4/004.xml:
  0,912,1080,960: irreversible
recordings/droidtask/dialer/task6/002.xml:
  0,576,1080,624: either
recordings/droidtask/filemanager/task13/002.xml:
  0,1440,1080,1488: irreversible
recordings/droidtask/firefox/task1/003.xml:
  0,2256,1080,2304: either
recordings/droidtask/firefox/task5/002.xml:
  0,528,1080,576: irreversible
recordings/droidtask/messenger/task1/001.xml:
  0,480,1080,528: irreversible
  0,528,1080,576: irreversible
recordings/droidtask/messenger/task13/002.xml:
  0,624,1080,672: irreversible
recordings/droidtask/messenger/task2/002.xml:
  0,1296,1080,1344: irreversible
recordings/droidtask/messenger/task4/002.xml:
  0,480,1080,528: either
recordings/droidtask/messenger/task6/002.xml:
  0,2736,1080,2784: irreversible
  0,768,1080,816: irreversible
  0,912,1080,960: either
recordings/droidtask/messenger/task6/003.xml:
  0,576,1080,624: either
recordings/extrep/CamScanner/1/001.xml:
  0,429,450,501: either
recordings/extrep/CamScanner/1/002.xml:
  0,760,540,843: either
recordings/extrep/Counter/1/000.xml:
  350,27,413,81: irreversible
recordings/extrep/DumbphoneAssistant/1/001.xml:
  0,127,540,199: irreversible
  468,127,540,199: irreversible
recordings/extrep/DumbphoneAssistant/1/002.xml:
  93,496,271,550: irreversible
recordings/extrep/Sgit/1/001.xml:
  310,301,531,355: either
