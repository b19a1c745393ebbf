package mercer.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import mercer.testing.Manual;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.renderer.text.TextContentRenderer;
import org.junit.jupiter.api.Test;

class LinksTest {
  @Test
  void linksLeadToAFileAndAHeading() {
    assertThat(Manual.pages())
        .allSatisfy(page -> assertThat(links(page)).allSatisfy(link -> follow(link, page.file())));
  }

  @Test
  void theReadmeLinksToEveryPage() {
    List<Manual> pages = Manual.pages();
    assertThat(links(pages.get(0)).map(link -> Path.of(link.getPath())))
        .containsAll(pages.stream().skip(1).map(Manual::file).toList());
  }

  @Test
  void theFilesThatAreNamedExist() {
    assertThat(
            Manual.pages().stream()
                .flatMap(page -> Stream.concat(page.spans(), page.blocks("")))
                .flatMap(code -> Stream.of(code.split("\\s+", -1)))
                .filter(
                    word -> word.matches("(\\./)?(\\.ci|bin|conf|docker|examples|src)/[\\w./-]*"))
                .map(Path::of))
        .isNotEmpty()
        .allSatisfy(file -> assertThat(file).exists());
  }

  private static Stream<URI> links(Manual page) {
    return Stream.concat(
            Manual.within(page.document(), Link.class).map(Link::getDestination),
            Manual.within(page.document(), Image.class).map(Image::getDestination))
        .map(URI::create)
        .filter(link -> !link.isAbsolute());
  }

  private static void follow(URI link, Path from) {
    Path target = link.getPath().isEmpty() ? from : from.resolveSibling(link.getPath());
    assertThat(target).exists();
    if (link.getFragment() != null) {
      IdGenerator anchors = IdGenerator.builder().build();
      assertThat(
              Manual.within(Manual.page(target).document(), Heading.class)
                  .map(TextContentRenderer.builder().build()::render)
                  .map(heading -> anchors.generateId(heading.strip())))
          .contains(link.getFragment());
    }
  }
}
