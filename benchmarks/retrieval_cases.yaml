# Model-written and model-labelled. `args` holds one example of each argument, or its schema.
# A `same` case is the instruction and then its values, in the order of `args`.
format: 1
skills:
  book-table:
    {intent: Reserve a table at a restaurant, app: TableNow, keywords: [restaurant, reservation, table, dinner],
     args: {restaurant: Casa Verde, guests: {type: integer, minimum: 1}}, phrasing: "Book a table at {restaurant} for {guests}"}
  cancel-table:
    {intent: Cancel a restaurant reservation, app: TableNow, keywords: [cancel, reservation, restaurant],
     args: {restaurant: Casa Verde}, phrasing: "Cancel my reservation at {restaurant}"}
  track-parcel:
    {intent: Show where a parcel is, app: Courier, keywords: [parcel, tracking, delivery, shipment],
     args: {code: RX4471902}, phrasing: "Track parcel {code}"}
  thermostat:
    {intent: Set the thermostat's target temperature, app: Hearth, keywords: [thermostat, temperature, heating],
     args: {degrees: {type: number}}, phrasing: "Set the thermostat to {degrees} degrees"}
  room-lights:
    {intent: Switch the lights of one room on or off, app: Hearth, keywords: [lights, lamp, room, switch],
     args: {state: {enum: ["on", "off"]}, room: kitchen}, phrasing: "Turn {state} the {room} lights"}
  lock-door:
    {intent: Lock the front door, app: Hearth, keywords: [lock, door, security], args: {}, phrasing: Lock the front door}
  renew-book:
    {intent: Renew a borrowed library book, app: Stacks, keywords: [library, renew, loan, book],
     args: {title: Middlemarch}, phrasing: "Renew my loan of {title}"}
  rate-film:
    {intent: Give a film a star rating, app: Reel, keywords: [film, rating, stars, review],
     args: {film: Heat, stars: {type: integer, minimum: 1, maximum: 5}}, phrasing: "Rate {film} {stars} stars"}
  watchlist-add:
    {intent: Add a film to the watchlist, app: Reel, keywords: [watchlist, film, save],
     args: {film: Paper Moon}, phrasing: "Add {film} to my watchlist"}
  unfollow:
    {intent: Stop following an account, app: Chirp, keywords: [unfollow, account, feed],
     args: {account: "@marta"}, phrasing: "Unfollow {account}"}
  post-status:
    {intent: Publish a status update, app: Chirp, keywords: [post, status, publish],
     args: {text: Off to the coast for a week}, phrasing: "Post the status {text}"}
  mute-channel:
    {intent: Mute notifications from a chat channel, app: Huddle, keywords: [mute, channel, notifications],
     args: {channel: design}, phrasing: "Mute the channel {channel}"}
  invite-member:
    {intent: Invite a person to the team workspace, app: Huddle, keywords: [invite, member, workspace],
     args: {address: {type: string, format: email}}, phrasing: "Invite {address} to the workspace"}
  close-ticket:
    {intent: Close a support ticket, app: Desk, keywords: [ticket, close, support, issue],
     args: {ticket: HD-310}, phrasing: "Close ticket {ticket}"}
  assign-ticket:
    {intent: Assign a support ticket to a colleague, app: Desk, keywords: [ticket, assign, owner],
     args: {ticket: HD-310, person: Noor}, phrasing: "Assign ticket {ticket} to {person}"}
  pay-parking:
    {intent: Pay for street parking in a zone, app: Kerb, keywords: [parking, pay, zone, car],
     args: {zone: "4402", minutes: {type: integer}}, phrasing: "Pay for parking in zone {zone} for {minutes} minutes"}
  flight-check-in:
    {intent: Check in for a flight, app: Skyway, keywords: [flight, check-in, boarding pass],
     args: {booking: K7PQ2M}, phrasing: "Check in for booking {booking}"}
  scan-document:
    {intent: Scan a paper document to PDF, app: Scanner, keywords: [scan, document, pdf],
     args: {name: lease}, phrasing: "Scan a document and name it {name}"}
  print-file:
    {intent: Print a file, app: Printer, keywords: [print, file, printer],
     args: {file: agenda.pdf}, phrasing: "Print {file}"}
  plant-watered:
    {intent: Record that a plant was watered, app: Sprout, keywords: [plant, water, garden],
     args: {plant: fern}, phrasing: "Mark the {plant} as watered"}
  flashcard:
    {intent: Make a flashcard in a deck, app: Recall, keywords: [flashcard, deck, study, vocabulary],
     args: {word: Apfel, deck: German}, phrasing: "Add a card for {word} to the {deck} deck"}
  vpn:
    {intent: Connect the VPN to a server in a country, app: Tunnel, keywords: [vpn, connect, server, country],
     args: {country: Sweden}, phrasing: "Connect the VPN to {country}"}
  sell-shares:
    {intent: Sell shares of a stock, app: Broker, keywords: [sell, shares, stock],
     args: {count: {type: integer}, ticker: ACME}, phrasing: "Sell {count} shares of {ticker}"}
  journal:
    {intent: Write a journal entry, app: Daybook, keywords: [journal, diary, entry],
     args: {text: Walked along the river with the dog}, phrasing: "Write in my journal: {text}"}
  pizza:
    {intent: Order a pizza with toppings, app: Slice, keywords: [pizza, order, toppings, food],
     args: {toppings: {type: array, items: {type: string}, examples: [[ham, olives]]}}, phrasing: "Order a pizza with {toppings}"}
  dentist:
    {intent: Book a dental check-up, app: Smile, keywords: [dentist, appointment, check-up],
     args: {time: "14:30"}, phrasing: "Book the dentist at {time}"}
  de-call:
    {intent: Einen Kontakt anrufen, app: Telefon, keywords: [anrufen, Telefon, Kontakt], args: {name: Jonas}, phrasing: "Ruf {name} an"}
  de-list:
    {intent: Eine Einkaufsliste löschen, app: Zettel, keywords: [Einkaufsliste, löschen, Liste],
     args: {name: Baumarkt}, phrasing: "Lösche die Liste {name}"}
  es-transfer:
    {intent: Enviar dinero a un contacto, app: Monedero, keywords: [dinero, enviar, transferencia],
     args: {euros: {type: integer}, name: Lucía}, phrasing: "Envía {euros} euros a {name}"}
  fr-train:
    {intent: Chercher un train pour une ville, app: Rail, keywords: [train, billet, horaires],
     args: {city: Lyon}, phrasing: "Cherche un train pour {city}"}
  ru-block:
    {intent: Заблокировать контакт, app: Телефон, keywords: [заблокировать, контакт, чёрный список],
     args: {name: Олег}, phrasing: "Заблокируй контакт {name}"}
  zh-taxi:
    {intent: 叫一辆出租车去目的地, app: 出行, keywords: [打车, 出租车, 叫车], args: {place: 火车站}, phrasing: "打车去{place}"}
  zh-packet:
    {intent: 给好友发红包, app: 钱包, keywords: [红包, 好友, 转账], args: {name: 王芳, yuan: {type: integer}}, phrasing: "给{name}发{yuan}元红包"}
  zh-unfollow:
    {intent: 取消关注一个博主, app: 短视频, keywords: [取消关注, 博主], args: {name: 小厨房}, phrasing: "取消关注{name}"}
  ja-album:
    {intent: 写真のアルバムを削除する, app: 写真, keywords: [アルバム, 削除, 写真], args: {album: 旅行}, phrasing: "アルバム{album}を削除して"}
  ko-call:
    {intent: 연락처에 전화 걸기, app: 전화, keywords: [전화, 통화, 연락처], args: {name: 민수}, phrasing: "{name}에게 전화해줘"}
same:
  book-table: [[book a table at Golden Lotus for 6., Golden Lotus, 6], [Please book a table at The Old Mill for 2, The Old Mill, 2]]
  cancel-table: [[Cancel my reservation at Luigi's, Luigi's], ['cancel my reservation at “Fish and Bone”', Fish and Bone]]
  track-parcel: [[track parcel 00340434161, "00340434161"], [TRACK PARCEL jd0002, jd0002]]
  thermostat: [["Set the thermostat to 19.5 degrees, please", 19.5]]
  room-lights: [[Turn OFF the living room lights, "off", living room], [turn on the  garage lights., "on", garage]]
  lock-door: [[please lock the front door.]]
  renew-book: [[Renew my loan of The Name of the Rose, The Name of the Rose], [Renew my loan of Catch-22, Catch-22]]
  rate-film: [[Rate Blade Runner 5 stars, Blade Runner, 5], ["rate 'Up' 4 stars", Up, 4]]
  watchlist-add: [[Add Toy Story 3 to my watchlist, Toy Story 3], ['Add "Back to the Future" to my watchlist', Back to the Future]]
  unfollow: [[Unfollow @daily_cats99, "@daily_cats99"]]
  post-status: [['Post the status "Done, and then some."', "Done, and then some."], [Post the status Back at work after the holidays, Back at work after the holidays]]
  mute-channel: [[Mute the channel release-notes, release-notes], [mute the channel Random, Random]]
  invite-member: [[Invite j.ito+work@example.org to the workspace., j.ito+work@example.org]]
  close-ticket: [[close ticket 88213, "88213"]]
  assign-ticket: [[Assign ticket OPS-7 to Jan van Dijk, OPS-7, Jan van Dijk], [assign ticket hd-12 to will, hd-12, will]]
  pay-parking: [[Pay for parking in zone 71B for 90 minutes, 71B, 90]]
  flight-check-in: [[Check in for booking ZZHWQA please, ZZHWQA]]
  scan-document: [[Scan a document and name it tax return 2026, tax return 2026]]
  print-file: [[Print Q3-report.final.docx., Q3-report.final.docx]]
  plant-watered: [[Mark the peace lily as watered, peace lily]]
  flashcard: [[Add a card for ephemeral to the Exam Words deck, ephemeral, Exam Words]]
  vpn: [[Connect the VPN to New Zealand, New Zealand]]
  sell-shares: [[Sell 15 shares of BRK.B, 15, BRK.B]]
  journal: [["Write in my journal: Slept badly but the talk went well", Slept badly but the talk went well]]
  pizza: [["Order a pizza with tuna, red onion and capers", [tuna, red onion, capers]]]
  dentist: [[Book the dentist at 9:15 am, "9:15 am"], [Book the dentist at 4pm, 4pm]]
  de-call: [[Bitte ruf Frau Müller an., Frau Müller]]
  de-list: [[Lösche die Liste „Für die Party“, Für die Party]]
  es-transfer: [["Envía 20 euros a José María, por favor", 20, José María]]
  fr-train: [[Cherche un train pour Aix-en-Provence, Aix-en-Provence]]
  ru-block: [[заблокируй контакт Анна Петрова, Анна Петрова]]
  zh-taxi: [[请打车去首都机场。, 首都机场], [帮我打车去人民广场, 人民广场]]
  zh-packet: [[给李建国发88元红包, 李建国, 88]]
  zh-unfollow: [[取消关注“我的旅行日记”, 我的旅行日记]]
  ja-album: [[アルバム「夏の海」を削除して, 夏の海], [アルバム運動会を削除して。, 運動会]]
  ko-call: [[김지영에게 전화해줘, 김지영]]
paraphrase:
  book-table: [get us seats at Golden Lotus tonight for four people, I'd like to eat out at Nando's with 3 friends on Friday, reserve a spot for two at Bella Roma]
  cancel-table: [we can't make it to Casa Verde so call off the booking, drop my dinner booking at Luigi's, scrap the table I reserved]
  track-parcel: [where is my package RX99812, has order JD0002 been delivered yet, when does my box arrive]
  thermostat: [make it 21 in the house, it's cold so turn the heat up to 23, cool the flat down to 18 degrees]
  room-lights: [kill the lamps in the bedroom, it's too dark in the hallway, light up the kitchen]
  lock-door: [make sure the house is locked, secure the main entrance, bolt the door]
  renew-book: [extend the due date on Dune, I need to keep Emma another two weeks from the library, borrow Ulysses for longer]
  rate-film: [give the movie Alien a 4 out of 5, score Jaws three stars, leave my verdict on the movie Heat as five]
  watchlist-add: [save the movie Arrival to watch later, I want to see Casablanca some time so put it on my list, queue up the movie Tampopo]
  unfollow: [I don't want to see @marta's posts any more, quit following @newsbot, unsubscribe from @chef on Chirp]
  post-status: [tell my followers that I got the job, tweet good morning everyone, share an update saying we have moved]
  mute-channel: ["silence #random", stop pinging me about the design channel, no more alerts from the sales group chat]
  invite-member: [add kim@example.com to our team, get the new hire ola@example.org onto Huddle, send an invitation to lee@example.net]
  close-ticket: [mark HD-22 as resolved, the support case 5512 is done, finish off issue OPS-9]
  assign-ticket: [hand HD-22 over to Priya, make Tom responsible for the ticket 77, delegate issue OPS-9 to Mei]
  pay-parking: [I've parked in 4410 so buy an hour, feed the meter for 30 min, pay to leave my vehicle here two hours]
  flight-check-in: [get my boarding card for K7PQ2M, do the online checkin for tomorrow's plane, register me with the airline for my trip]
  scan-document: [digitise this paper contract, make a PDF of this receipt with the camera, scanning my passport]
  print-file: [I need a hard copy of agenda.pdf, send tickets.pdf to the printer, get a printout of the slides]
  plant-watered: [I just gave the cactus a drink, log watering for the basil, the tomatoes have been irrigated]
  flashcard: [I want to memorise the word Schadenfreude, new revision card for photosynthesis in Biology, put gato in my Spanish vocab]
  vpn: [route my traffic through Japan, make it look like I'm browsing from Canada, start the tunnel in Norway]
  sell-shares: [get rid of 10 ACME stocks, cash out 5 of my TSLA holdings, offload 20 shares in Initech]
  journal: [dear diary today was long, jot down in my daily log that I felt great, journaling about the trip]
  pizza: [get me a pepperoni delivered, I'm hungry for a margherita, one large pizza with mushrooms]
  dentist: [I need my teeth looked at around 3, schedule a dental cleaning, make an appointment for my toothache]
  de-call: [telefoniere mit Oma, starte einen Anruf bei Jonas]
  de-list: [entferne die Einkaufslisten für den Baumarkt, die Liste Urlaub kann weg]
  es-transfer: [transfiere 30 euros a Pablo, mándale dinero a mi hermana]
  fr-train: [trouve des billets pour Nantes, quels trains vont à Lille]
  ru-block: [добавь Олега в чёрный список, блокировка контакта Иван]
  zh-taxi: [叫个车到机场, 我要坐出租去公司]
  zh-packet: [包个66块的红包给小王, 给妈妈转账100]
  zh-unfollow: [不想再关注小厨房了, 把这个博主取关]
  ja-album: [旅行のアルバムを消して, 写真フォルダの運動会を削除]
  ko-call: [엄마한테 전화 좀 걸어, 지영이랑 통화하고 싶어]
near_miss: [Unlock the front door, Lock the back door, Reopen ticket HD-310, Buy 15 shares of ACME, Follow @marta, Unmute the channel design,
  Remove Heat from my watchlist, Move my reservation at Casa Verde, Disconnect the VPN, Return my loan of Emma, Don't lock the front door,
  "Did you lock the front door?", Unassign ticket HD-3 from Noor, Delete the status Off to the coast, Cancel the dentist at 14:30,
  Mark the fern as dead, "Print preview settings are where?", Rate limit is 5 stars, Erstelle die Liste Baumarkt, Pide 20 euros a Lucía,
  Разблокируй контакт Олег, 关注小厨房, 不要打车去火车站, アルバム旅行を共有して]
trap: [Book a table at Casa Verde on Friday for 4, Book a table at the usual place for 2, Book a table at Casa Verde for 4 and invite Sam,
  Book a table at Casa Verde or Bella Roma for 2, Cancel my reservation at Luigi's if it rains, Cancel my reservation at every restaurant,
  Cancel my reservation at Luigi's next week, Track parcel RX1 and RX2, Track parcel deliveries automatically,
  Set the thermostat to 18 or 19 degrees, Turn off the kitchen and bedroom lights, Turn off the other lights, Turn on the TV then the hall lights,
  Renew my loan of everything, Renew my loan of Emma twice, Renew my loan of all books except Emma, Rate it 5 stars, Rate the last film 2 stars,
  Rate Heat 9 stars, Add something funny to my watchlist, Add every Hitchcock film to my watchlist, Add Heat's sequel to my watchlist,
  Unfollow everyone, Unfollow inactive accounts, Unfollow @marta temporarily, Post the status Hello world and then log out,
  Post the status I drafted yesterday, 'Post the status "Hi" to close friends only', Mute the channel design until Monday,
  Mute the channel design tonight, mute the channel random permanently, Close ticket HD-310 as a duplicate, "Close ticket HD-310, notify Noor",
  Close ticket HD-310 tomorrow, Assign ticket HD-3 to whoever is free, Assign ticket HD-3 to Noor's manager, Assign ticket HD-3 to me,
  Assign ticket HD-3 to Noor and Sam, Print agenda.pdf double-sided, Print 3 copies of agenda.pdf, Print this, Print agenda.pdf (page 2),
  Connect the VPN to Sweden automatically, Connect the VPN to anywhere but Sweden, Sell 10 shares of ACME at 50, SELL 10 SHARES OF ACME IF IT FALLS,
  Scan a document and name it lease then email it, Order a pizza with ham but no olives, Order a pizza with ham and pay cash on delivery,
  Book the dentist at 14:30 Thursday, Book the dentist at the earliest time, Ruf Jonas morgen an, Ruf Jonas nicht an, Ruf alle an,
  Lösche die Liste Baumarkt und Urlaub, Envía 20 euros a Lucía cada mes, Envía 20 euros a todos, Cherche un train pour Lyon sans changement,
  Cherche un train pour demain, Заблокируй контакт Олег на час, 打车去火车站然后买票, 打车去昨天那个地方, 给所有人发10元红包, 给王芳和李明发10元红包,
  取消关注除了小厨房以外的博主, アルバム旅行以外を削除して, アルバム旅行の写真を削除して, 내일 민수에게 전화해줘, 모두에게 전화해줘]
unrelated: ["What is the capital of Peru?", Tell me a joke, Factory reset the phone, How tall is Everest, asdf qwer, please, 今天股市怎么样, "Wie spät ist es?"]
