from functools import partial

from skillkit_runtime.worlds.demo import controls as c
from skillkit_runtime.worlds.demo.activity import Activity
from skillkit_runtime.worlds.demo.data import DELIVERIES
from skillkit_runtime.worlds.demo.state import Order, Product, dollars
from skillkit_runtime.worlds.demo.view import View


def _row(product: Product, control: View) -> View:
    return c.row(
        [c.text("product_name", product.name), c.text("price", dollars(product.cents))], None, control
    )


def catalogue(ui: Activity) -> View:
    def add(product: Product) -> None:
        ui.state.cart.append(product)
        ui.snackbar = f"{product.name} added"

    search = c.column(c.field(ui, "Search products", 132))
    search.height = 180
    rows = [
        _row(product, c.button("Add to cart", partial(add, product), width=340))
        for product in ui.state.catalogue
        if ui.entries["Search products"].strip().lower() in product.name.lower()
    ]
    actions = [c.icon("Account", ui.opener(_account)), c.icon("Cart", ui.opener(_cart))]
    return c.scaffold(ui, "Shop", search, c.listing(ui, "products", rows), actions=actions)


def _cart(ui: Activity) -> View:
    cart = ui.state.cart
    rows = [_row(product, c.icon("Take out", partial(cart.remove, product))) for product in cart]
    proceed = [c.buttons(c.button("Checkout", ui.opener(_checkout, delivery=DELIVERIES[0])))] if cart else []
    return c.scaffold(ui, f"Your cart ({len(cart)})", c.listing(ui, "cart_items", rows), *proceed)


def _checkout(ui: Activity) -> View:
    cart, entries = ui.state.cart, ui.entries

    def order() -> None:
        if not cart or not entries["Address"].strip():
            return c.alert(ui, "Cannot order", "An order needs products and an address.")
        ui.state.orders.append(Order(list(cart), entries["Address"].strip(), entries["delivery"]))
        cart.clear()
        return ui.return_to_main("Order placed")

    choice = c.spinner(
        ui, "delivery", entries["delivery"], DELIVERIES, partial(entries.__setitem__, "delivery")
    )
    form = c.column(
        c.text("total", f"Total: {dollars(sum(product.cents for product in cart))}", 130),
        c.field(ui, "Address"),
        c.row([c.text("delivery_title", "Delivery")], None, choice),
        c.buttons(c.button("Place order", order)),
        loose=True,
    )
    return c.scaffold(ui, "Your order", form)


def _account(ui: Activity) -> View:
    accounts = ui.state.accounts

    def sign_in() -> None:
        if "@" in ui.entries["Email"] and ui.entries["Password"] == ui.state.password:
            accounts.append(ui.entries["Email"].strip())
            ui.close("Signed in")
        else:
            c.alert(ui, "Cannot sign in", "The email or password is wrong.")

    if accounts:
        parts = [
            c.text("account", f"Signed in as {accounts[0]}", 130),
            c.buttons(c.button("Sign out", accounts.clear)),
        ]
    else:
        parts = [
            c.field(ui, "Email"),
            c.field(ui, "Password", password=True),
            c.buttons(c.button("Sign in", sign_in)),
        ]
    return c.scaffold(ui, "Your account", c.column(*parts))
