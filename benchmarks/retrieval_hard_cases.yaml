# Model-written and model-labelled, with traps that syntax barely shows. Laid out as retrieval_cases.yaml.
format: 1
skills:
  log-weight: {intent: Record today's body weight, app: Vital, keywords: [weight, log, health], args: {kilos: {type: number}}, phrasing: "Log my weight as {kilos} kg"}
  start-workout: {intent: Start a workout session, app: Vital, keywords: [workout, exercise, start], args: {activity: cycling}, phrasing: "Start a {activity} workout"}
  refill: {intent: Request a refill of a prescription, app: Chemist, keywords: [prescription, refill, medicine], args: {drug: Metformin}, phrasing: "Refill my prescription for {drug}"}
  freeze-card: {intent: Freeze a bank card, app: Bank, keywords: [card, freeze, lost], args: {digits: "4821"}, phrasing: "Freeze the card ending in {digits}"}
  pay-bill: {intent: Pay a bill from a saved payee, app: Bank, keywords: [bill, pay, payee], args: {payee: Thames Water}, phrasing: "Pay the bill from {payee}"}
  subscribe: {intent: Subscribe to a podcast, app: Pods, keywords: [podcast, subscribe, show], args: {show: Night Science}, phrasing: "Subscribe to the podcast {show}"}
  speed: {intent: Change the playback speed, app: Pods, keywords: [speed, playback], args: {rate: 1.5x}, phrasing: "Set playback speed to {rate}"}
  uninstall: {intent: Uninstall an app, app: Store, keywords: [uninstall, app, remove], args: {app: Sudoku}, phrasing: "Uninstall {app}"}
  share-album: {intent: Share a photo album with a person, app: Gallery, keywords: [album, share, photos], args: {album: Lisbon, person: Aunt May}, phrasing: "Share the album {album} with {person}"}
  wallpaper: {intent: Use a picture as the wallpaper, app: Gallery, keywords: [wallpaper, picture], args: {file: beach.jpg}, phrasing: "Make {file} my wallpaper"}
  translate: {intent: Translate a phrase into another language, app: Lingo, keywords: [translate, language], args: {text: good morning, language: French}, phrasing: 'Translate "{text}" into {language}'}
  bookmark: {intent: Bookmark a web page, app: Browser, keywords: [bookmark, page, site], args: {url: example.org/news}, phrasing: "Bookmark {url}"}
  clear-history: {intent: Clear the browsing history, app: Browser, keywords: [history, clear, privacy], args: {}, phrasing: Clear my browsing history}
  complete-task: {intent: Mark a task as done, app: Tasks, keywords: [task, done, complete], args: {task: buy stamps}, phrasing: "Tick off {task}"}
  comment: {intent: Comment on a pull request, app: Forge, keywords: [comment, pull request, review], args: {number: {type: integer}, comment: Looks good to me}, phrasing: "Comment on PR {number} with {comment}"}
  ride: {intent: Book a ride to an address, app: Cab, keywords: [ride, taxi, book], args: {address: 12 High Street}, phrasing: "Get me a ride to {address}"}
  forecast: {intent: Show the weather forecast for a city, app: Weather, keywords: [weather, forecast], args: {city: Leeds}, phrasing: "What's the forecast for {city}?"}
  expense: {intent: Submit an expense claim, app: Claims, keywords: [expense, claim, receipt], args: {amount: "12.50", category: meals}, phrasing: "Claim {amount} for {category}"}
  it-delete: {intent: Eliminare una chat, app: Chat, keywords: [eliminare, chat, conversazione], args: {name: Giulia}, phrasing: "Elimina la chat con {name}"}
  pt-alarm: {intent: Criar um alarme, app: Relógio, keywords: [alarme, despertador], args: {time: "7:00"}, phrasing: "Cria um alarme para as {time}"}
  nl-route: {intent: Een route plannen naar een plaats, app: Kaarten, keywords: [route, navigatie], args: {place: Utrecht}, phrasing: "Navigeer naar {place}"}
  zh-song: {intent: 收藏一首歌曲, app: 音乐, keywords: [收藏, 歌曲, 喜欢], args: {song: 晴天}, phrasing: "收藏歌曲{song}"}
  zh-order: {intent: 取消外卖订单, app: 外卖, keywords: [取消, 订单, 外卖], args: {shop: 老乡鸡}, phrasing: "取消{shop}的订单"}
same:
  log-weight: [[log my weight as 71.4kg, 71.4]]
  start-workout: [[Start a trail running workout., trail running], [please start a HIIT workout, HIIT]]
  refill: [[Refill my prescription for Vitamin D3, Vitamin D3], [refill my prescription for folic acid, folic acid]]
  freeze-card: [[Freeze the card ending in 0093, "0093"]]
  pay-bill: [[Pay the bill from British Gas, British Gas], [pay the bill from AT&T, AT&T], [Pay the bill from St. Mary's Clinic, St. Mary's Clinic]]
  subscribe: [[Subscribe to the podcast 99% Invisible, 99% Invisible], [Subscribe to the podcast This American Life, This American Life], [subscribe to the podcast No Such Thing as a Fish, No Such Thing as a Fish]]
  speed: [[set playback speed to 2x please, 2x]]
  uninstall: [[Uninstall Candy Crush Saga, Candy Crush Saga], [uninstall eBay., eBay]]
  share-album: [[Share the album Summer 2026 with Dr. Okoye, Summer 2026, Dr. Okoye], [Share the album “Days with Dad” with Zoë, Days with Dad, Zoë], [Share the album Baby photos with mum, Baby photos, mum]]
  wallpaper: [[Make IMG_0042.HEIC my wallpaper, IMG_0042.HEIC]]
  translate: [["Translate 'Where is the station?' into Brazilian Portuguese", "Where is the station?", Brazilian Portuguese]]
  bookmark: [["Bookmark https://example.com/a?b=1&c=2.", "https://example.com/a?b=1&c=2"]]
  clear-history: [[CLEAR MY BROWSING HISTORY]]
  complete-task: [[tick off renew passport, renew passport], [Tick off water the plants, water the plants], [Tick off call Sam, call Sam]]
  comment: [[Comment on PR 41 with this needs a test, 41, this needs a test]]
  ride: [[Get me a ride to 221B Baker Street, 221B Baker Street], [get me a ride to Gate 4, Gate 4]]
  forecast: [[what’s the forecast for Rio de Janeiro, Rio de Janeiro], ["What's the forecast for Newcastle upon Tyne?", Newcastle upon Tyne]]
  expense: [[Claim £48.20 for office supplies, £48.20, office supplies]]
  it-delete: [[Elimina la chat con Marco De Luca., Marco De Luca]]
  pt-alarm: [["cria um alarme para as 6h45, por favor", 6h45]]
  nl-route: [[Navigeer naar Den Haag, Den Haag]]
  zh-song: [[收藏歌曲《我的未来不是梦》, 我的未来不是梦], [请收藏歌曲七里香, 七里香]]
  zh-order: [[取消麦当劳的订单。, 麦当劳]]
paraphrase:
  log-weight: [I weighed 70 kilos this morning, note that the scales say 82, track my weight at 65]
  start-workout: [I'm going for a run so record it, begin tracking my swim, time to exercise]
  refill: [I'm running out of my pills, order more Ramipril from the pharmacy, get a repeat of my medication]
  freeze-card: [my debit card was stolen, block my Visa for now, suspend the card 1234]
  pay-bill: [settle the electricity invoice, send Thames Water what I owe them, take care of the gas bill]
  subscribe: [follow the show Radiolab, get new episodes of Serial automatically, add Hard Fork to my podcasts]
  speed: [play this faster, slow the episode down, listen at double speed]
  uninstall: [get rid of TikTok, delete the Sudoku application, take that game off my phone]
  share-album: [let Tom see my holiday pictures, send the wedding album to Gran, give Priya access to the Lisbon photos]
  wallpaper: [change my background to cat.png, put sunset.jpg on the home screen, set this image as wallpaper]
  translate: [how do you say thanks in Japanese, what is dog in German, give me the Spanish for good night]
  bookmark: [save this website for later, add example.com to my favourites, remember this link]
  clear-history: [erase the sites I visited, wipe what I browsed, delete browser history]
  complete-task: [I've finished the laundry to-do, cross groceries off my list, mark buy milk completed]
  comment: [leave feedback on merge request 12, reply LGTM on the PR, write a remark on pull request 7]
  ride: [I need a cab to the airport, order a car to take me home, call a taxi for 5 Elm Road]
  forecast: [will it rain in Paris tomorrow, how hot is it in Rome, do I need an umbrella]
  expense: [get reimbursed for lunch, file my hotel receipt, expense 30 dollars for parking]
  it-delete: [cancella la conversazione con Paolo, rimuovi i messaggi di Anna]
  pt-alarm: [acorda-me às sete, põe o despertador para as 6]
  nl-route: [hoe kom ik in Leiden, plan de routes naar Delft]
  zh-song: [把稻香加到我喜欢的音乐, 这首歌存一下]
  zh-order: [刚点的外卖不要了, 退掉肯德基那一单]
near_miss: [Unfreeze the card ending in 4821, Dispute the bill from Thames Water, Unsubscribe from the podcast Night Science, Install Sudoku, Stop a cycling workout,
  Show my browsing history, Unshare the album Lisbon with Tom, Untick buy stamps, Archivia la chat con Giulia, 取消收藏歌曲晴天]
trap: [Log my weight as 70 kg yesterday, Start a 30 minute cycling workout, Start a new workout, Refill my prescription for Metformin early, Refill my prescription for 90 days,
  Freeze the card ending in 4821 overnight, Pay the bill from Thames Water in instalments, Pay the bill from last month, Pay the bill from savings account, Pay the bill from March,
  Subscribe to the podcast Ben recommended, Subscribe to the podcast I'm playing, Set playback speed to 2x for this show, Uninstall unused apps, Uninstall Sudoku updates,
  Uninstall and reinstall Sudoku, uninstall sudoku keeping its data, Share the album Lisbon with Tom read-only, Share the album Lisbon minus the selfies with Tom, Share the album Lisbon with nobody,
  Make a blurred beach.jpg my wallpaper, 'Translate "hello" into French and Spanish', 'Translate "hello" into formal French', Bookmark all open tabs, Bookmark example.org under Work,
  Clear my browsing history from today, Tick off overdue tasks, Tick off buy stamps and add post letter, Comment on PR 4 with nice work then merge it, Comment on PR 4 with the build log,
  Get me a ride to 12 High Street at 6pm, Get me a ride to 12 High Street with a child seat, Get me a ride to wherever Sam is, "What's the forecast for Leeds this weekend?",
  "What's the forecast for Saturday?", Claim 12.50 each for meals, Claim 12.50 for meals on the Berlin trip, Elimina la chat con Giulia per tutti, Cria um alarme para as 7:00 aos sábados,
  Navigeer naar Utrecht zonder snelwegen, navigeer naar utrecht per fiets, 收藏歌曲晴天并下载, 收藏歌曲晴天到跑步歌单, 取消昨天的订单, 取消除老乡鸡外的订单]
unrelated: [Who won the match, Turn the volume up, Write a poem about autumn, 明天几点日出]
