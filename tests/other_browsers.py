"""The main actions in Firefox and WebKit. It is run by name, as docs/contributing.md says."""

import base64
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import mosaic
from mosaic.model import RULES
from tests.harness.browser import DRAWN, LAPTOP, PATIENCE, serving
from tests.samples import make_chat

# WebKit's test browser asks in a dialog where to save, so each file is read as it is handed over.
KEEP_DOWNLOADS = """
const offer = URL.createObjectURL;
URL.createObjectURL = (file) => {
  const reader = new FileReader();
  reader.onload = () => { window.downloaded = reader.result.split(",").pop(); };
  reader.readAsDataURL(file);
  return offer(file);
};
HTMLAnchorElement.prototype.click = () => {};
"""


def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox") or shutil.which("firefox-esr")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(folder))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit(_):
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class Window:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder
        self.until = WebDriverWait(driver, PATIENCE / 1000, 0.1).until

    def settle(self):
        self.until(lambda driver: driver.execute_script(f"return Boolean(({DRAWN})())"))

    def sees(self, text):
        script = "return document.querySelector('.mosaic > main')?.innerText ?? ''"
        self.until(lambda driver: text in driver.execute_script(script))

    def find(self, path):
        element = self.driver.find_element(By.XPATH, path)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def drag_threshold(self, results, pixels):
        """Checks the figures while the slider is held, and the address once it is let go."""
        slider = self.find("//input[@type='range']")
        before = slider.get_property("value")
        ActionChains(self.driver).click_and_hold(slider).move_by_offset(pixels, 0).perform()
        self.until(lambda _: slider.get_property("value") != before)
        threshold = RULES["every-word"].strictness.stops[int(slider.get_property("value"))]
        self.sees(mosaic.compare(results, mosaic.Setting.of(threshold=threshold)).sentence())
        ActionChains(self.driver).release().perform()
        self.until(lambda driver: f"threshold={threshold}" in driver.current_url)
        self.settle()
        return threshold

    def download(self, label, suffix):
        button = self.find(f"//button[text()='{label}']")
        if isinstance(self.driver, webdriver.Firefox):
            button.click()
            self.until(lambda _: any(p.stat().st_size for p in self.folder.glob(f"*{suffix}")))
            return next(self.folder.glob(f"*{suffix}")).read_bytes()
        self.driver.execute_script(f"window.downloaded = null; {KEEP_DOWNLOADS}")
        button.click()
        return base64.b64decode(self.until(lambda d: d.execute_script("return window.downloaded")))


@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_drag_a_download_an_upload_and_the_exported_page(start, manchester, tmp_path):
    with serving(LAPTOP) as server, start(tmp_path) as driver:
        window = Window(driver, tmp_path)
        driver.set_window_size(1400, 1000)
        driver.get(server.url)
        window.settle()
        threshold = window.drag_threshold(manchester["Anne"], 40)
        table = window.download("Download the shares and measures", ".csv").decode()
        assert "setting:threshold" in table
        assert f",{threshold}," in table
        exported = tmp_path / "exported.htm"
        exported.write_bytes(window.download("Download a page that needs no server", ".html"))

        (transcript := tmp_path / "zed.cha").write_bytes(make_chat(["he goes"] * 3, ["he go"]))
        window.find("//nav//a[text()='Corpus']").click()
        window.sees("Uploads stay in memory")
        window.find("//input[@type='file']").send_keys(str(transcript))
        window.sees("Zed")

        driver.get(exported.as_uri())
        window.settle()
        window.drag_threshold(manchester["Anne"], -60)
